/* html.c: one page that needs no other file: the viewer, with the profile's sections inside it. */
#include "config.h"
#include "ctxsan/cli.h"
#include "ctxsan/export/html_page.h"
#include "report/names.h"
#include "report/notes.h"
#include "support/escape.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10, BLIND_SPOTS = 200 };

/* From tools/viewer/Bundle.cmake: the page before its data, and after. */
extern const char ctx_viewer_head[], ctx_viewer_tail[];

void ctx_html_put(struct ctx_html_page *page, const char *format, ...) {
  struct ctx_out *out = page->view.out;
  va_list arguments;
  va_start(arguments, format);
  for (const char *at = format; *at; at++) {
    if (*at != '%') {
      ctx_out_char(out, (char)(*at == '\'' ? '"' : *at));
    } else if (*++at == 's') {
      const char *text = va_arg(arguments, const char *);
      ctx_out_json_string(out, text ? text : "");
    } else if (*at == 'f') {
      ctx_out_format(out, "%.9f", va_arg(arguments, double));
    } else if (*at == 'u') {
      ctx_out_format(out, "%u", va_arg(arguments, unsigned));
    } else {
      ctx_out_format(out, "%lu", va_arg(arguments, unsigned long));
      at++;
    }
  }
  va_end(arguments);
}

static void put_caveats(struct ctx_html_page *page) {
  const struct ctx_profile *p = page->view.profile;
  ctx_html_put(page, "'losses':[");
  for (uint32_t i = 0; i < p->loss_count; i++) {
    ctx_html_comma(page, i);
    ctx_html_put(page, "[%s,%lu,%s]", p->strings[p->losses[i].name], p->losses[i].count,
                 p->strings[p->losses[i].advice]);
  }
  ctx_html_put(page, "],'notes':[");
  struct ctx_notes notes = ctx_notes_of(&page->view.tree);
  for (uint32_t i = 0; i < notes.count; i++)
    ctx_html_put(page, i ? ",%s" : "%s", notes.list[i].text);
  ctx_html_put(page, "],'blindSpots':{'count':%u,'rows':[", p->blind_spot_count);
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(page->view.arena, p);
  for (uint32_t i = 0; i < p->blind_spot_count && i < ctx_html_room(page, BLIND_SPOTS); i++) {
    ctx_html_comma(page, i);
    ctx_html_put(page, "[%s,%lu]", ctx_short_name(page->view.arena, p->strings[spots[i].name]),
                 spots[i].calls);
  }
  ctx_html_put(page, "]}");
}

static void put_run(struct ctx_html_page *page) {
  const struct ctx_profile *p = page->view.profile;
  ctx_html_put(page, "{'version':%s,'processes':%u,'threads':%u,'contexts':%u,", CTX_VERSION,
               p->processes, p->threads, p->context_count - 1);
  if (page->view.options->one_thread)
    ctx_html_put(page, "'thread':%u,", page->view.options->thread);
  ctx_html_put(page, "'isFiltered':%u,",
               (unsigned)(page->view.options->focus || page->view.options->ignore));
  ctx_html_put(page, "'hasSource':%u,'command':[", (unsigned)!page->request->no_source);
  for (uint32_t i = 0; i < p->argument_count; i++)
    ctx_html_put(page, i ? ",%s" : "%s", p->strings[p->arguments[i]]);
  ctx_html_put(page, "],'properties':[");
  for (uint32_t i = 0; i < p->property_count; i++)
    ctx_html_put(page, i ? ",[%s,%s]" : "[%s,%s]", p->strings[p->properties[i].name],
                 p->strings[p->properties[i].value]);
  ctx_html_put(page, "],");
  put_caveats(page);
  ctx_html_put(page, "}");
}

/* The last two hold what the others have referred to. */
static const struct {
  const char *name;
  ctx_html_section *write;
} sections[] = {
    {"run", put_run},          {"findings", ctx_html_findings}, {"analyses", ctx_html_analyses},
    {"diff", ctx_html_diff},   {"timeline", ctx_html_timeline}, {"sources", ctx_html_sources},
    {"names", ctx_html_names},
};

static void check_memory_file(int error) {
  if (error)
    ctx_fail("cannot hold the page in memory: %s", strerror(error));
}

/* JSON has < only inside strings. With none left, nothing in it can end its element. */
static void copy_escaped(int fd, char *buffer, struct ctx_out *out) {
  ssize_t size;
  for (off_t offset = 0; (size = pread(fd, buffer, BUFFER_SIZE, offset)) > 0; offset += size) {
    const char *at = buffer, *end = buffer + size;
    for (const char *bracket; (bracket = memchr(at, '<', (size_t)(end - at))); at = bracket + 1) {
      ctx_out_bytes(out, at, (size_t)(bracket - at));
      ctx_out_string(out, "\\u003c");
    }
    ctx_out_bytes(out, at, (size_t)(end - at));
  }
  check_memory_file(size ? errno : 0);
}

void ctx_export_html(struct ctx_export *e) {
  struct ctx_html_page page = {.view = e->view, .request = e};

  /* A section goes through a file in memory, so that no writer of one need know about HTML. */
  char *buffer = CTX_NEW(page.view.arena, char, BUFFER_SIZE);
  ctx_out_string(e->view.out, ctx_viewer_head);
  for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
    struct ctx_out json = ctx_out_to(memfd_create("section", MFD_CLOEXEC), buffer, BUFFER_SIZE);
    check_memory_file(json.fd < 0 ? errno : 0);
    page.view.out = &json;
    sections[i].write(&page);
    check_memory_file(ctx_out_flush(&json));
    if (json.total) {
      ctx_out_format(e->view.out, "<script type=\"application/json\" id=\"data-%s\">",
                     sections[i].name);
      copy_escaped(json.fd, buffer, e->view.out);
      ctx_out_string(e->view.out, "</script>\n");
    }
    close(json.fd);
  }
  ctx_out_string(e->view.out, ctx_viewer_tail);
}
