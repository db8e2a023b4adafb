#include "common/report/printer.h"

#include "common/report/phrases.h"
#include "common/support/escape.h"
#include "common/support/starts.h"
#include "common/support/syscall.h"

#include <linux/limits.h>
#include <string.h>

void ctx_printer_init(struct ctx_printer *p, struct ctx_view *view) {
  *p = (struct ctx_printer){
      .view = view, .names = CTX_NEW(view->arena, const char *, view->profile->function_count)};
  ctx_sources_init(&p->sources, view->arena, view->profile, view->options->remaps);
  char *directory = CTX_NEW(view->arena, char, PATH_MAX + 1);
  long size = ctx_syscall(SYS_getcwd, directory, PATH_MAX);
  if (size > (long)sizeof "/") {
    directory[size - 1] = '/';
    p->directory = directory;
  }
}

void ctx_print_bytes(struct ctx_printer *p, enum ctx_ink ink, const char *text, size_t length) {
  static const char *const codes[] = {
      [CTX_STRONG] = "1",    [CTX_FAINT] = "2",   [CTX_FAULT] = "1;31",
      [CTX_MARGIN] = "1;34", [CTX_HELP] = "1;32", [CTX_WARNING] = "1;33",
  };
  bool colored = p->view->options->color && ink != CTX_PLAIN && length;
  if (colored)
    ctx_out_format(p->view->out, "\033[%sm", codes[ink]);
  p->column += ctx_out_printable(p->view->out, text, length);
  if (colored)
    ctx_out_string(p->view->out, "\033[0m");
}

static void end_line(struct ctx_printer *p) {
  ctx_out_char(p->view->out, '\n');
  p->column = 0;
}

void ctx_print(struct ctx_printer *p, enum ctx_ink ink, const char *format, ...) {
  char buffer[2 * CTX_PAGE_WIDTH];
  struct ctx_out text = ctx_out_to(-1, buffer, sizeof buffer);
  va_list arguments;
  va_start(arguments, format);
  ctx_out_vformat(&text, format, arguments);
  if (text.total > text.capacity) {
    text = ctx_out_to(-1, CTX_NEW(p->view->arena, char, text.total), text.total);
    ctx_out_vformat(&text, format, arguments);
  }
  va_end(arguments);

  bool ends_line = *format && format[strlen(format) - 1] == '\n';
  ctx_print_bytes(p, ink, text.buffer, text.used - ends_line);
  if (ends_line)
    end_line(p);
}

void ctx_print_to(struct ctx_printer *p, size_t column) {
  for (; p->column < column; p->column++)
    ctx_out_char(p->view->out, ' ');
}

void ctx_print_wrapped(struct ctx_printer *p, const char *text) {
  size_t indent = p->column;
  while (*text) {
    size_t length = strcspn(text, " ");
    if (p->column > indent && p->column + 1 + length > CTX_PAGE_WIDTH)
      end_line(p);
    ctx_print_to(p, p->column > indent ? p->column + 1 : indent);
    ctx_print_bytes(p, CTX_PLAIN, text, length);
    text += length + strspn(text + length, " ");
  }
  end_line(p);
}

const char *ctx_function_name(struct ctx_printer *p, uint32_t context) {
  const char **name = &p->names[p->view->profile->contexts[context].function];
  if (!*name)
    *name = ctx_function_phrase(&p->view->tree, context);
  return *name;
}

const char *ctx_short_place(const struct ctx_printer *p, uint32_t context) {
  return ctx_place_phrase(&p->view->tree, context);
}

const char *ctx_near_path(const struct ctx_printer *p, const char *path) {
  bool is_inside = p->directory && ctx_starts_with(path, p->directory);
  return is_inside ? path + strlen(p->directory) : path;
}

const char *ctx_full_place(const struct ctx_printer *p, uint32_t context) {
  const struct ctx_profile_context *c = &p->view->profile->contexts[context];
  const char *file = ctx_near_path(p, p->view->profile->strings[c->file]);
  if (!*file)
    return ctx_short_place(p, context);
  if (!c->line)
    return file;
  return ctx_arena_format(p->view->arena, c->column ? "%s:%u:%u" : "%s:%u", file, c->line,
                          c->column);
}

void ctx_print_remark(struct ctx_printer *p, enum ctx_ink ink, const char *kind, const char *text) {
  ctx_print(p, ink, "%s: ", kind);
  ctx_print_wrapped(p, text);
}

void ctx_print_frame(struct ctx_printer *p, uint32_t context) {
  ctx_print(p, CTX_PLAIN, "%s ", ctx_function_name(p, context));
  ctx_print(p, CTX_FAINT, "%s", ctx_short_place(p, context));
}

const char *ctx_object_text(struct ctx_printer *p, uint32_t object, bool with_field) {
  const struct ctx_profile *profile = p->view->profile;
  const struct ctx_profile_object *o = &profile->objects[object];
  struct ctx_arena *arena = p->view->arena;
  uint32_t site = p->view->tree.origins[object].site;
  uint32_t name = o->name ? o->name : p->view->tree.origins[object].type;
  const char *text = ctx_arena_format(arena, "%s %s", ctx_object_kind_name(o->kind),
                                      name ? profile->strings[name] : "object");
  if (site)
    text = ctx_arena_format(arena, "%s from %s %s", text, ctx_function_name(p, site),
                            ctx_short_place(p, site));
  if (with_field && o->field)
    text = ctx_arena_format(arena, "%s, field %s", text, profile->strings[o->field]);
  return text;
}
