/* html_sources.c: the source that the page quotes. The lines that were asked for come first, with
 * those around them, and then the user's whole files while there is room. */
#include "common/report/names.h"
#include "common/report/source.h"
#include "common/support/sort.h"
#include "ctxsan/export/html_page.h"

#include <string.h>

enum { BUDGET = 3000 * 1000, AROUND = 10, LONGEST_LINE = 500 };

struct file {
  uint32_t name, line_count;
  bool *is_quoted; /* By line number. */
};

struct quoter {
  struct ctx_html_page *page;
  struct ctx_sources sources;
  struct ctx_map positions; /* From a file's name to its index, plus one. */
  struct file *files;       /* The most wanted first. */
  uint32_t file_count;
  uint64_t budget;
};

/* Weights are not negative, so their bits order as they do. */
void ctx_html_quote(struct ctx_html_page *page, uint32_t context, double weight) {
  const struct ctx_profile_context *c = &page->view.profile->contexts[context];
  if (!c->file || !c->line || page->request->no_source)
    return;
  uint64_t bits, *most = ctx_map_at(page->view.arena, &page->quoted, ctx_pair(c->file, c->line));
  memcpy(&bits, &weight, sizeof bits);
  *most = bits > *most ? bits : *most;
}

static const struct file *open_file(struct quoter *q, uint32_t name) {
  struct ctx_arena *arena = q->page->view.arena;
  uint64_t *position = ctx_map_at(arena, &q->positions, name);
  if (!*position) {
    uint32_t line_count = ctx_source_file(&q->sources, name)->line_count;
    *CTX_PUSH(arena, q->files, q->file_count) =
        (struct file){name, line_count, CTX_NEW(arena, bool, (size_t)line_count + 1)};
    *position = q->file_count;
  }
  return &q->files[*position - 1];
}

/* Copies a line as the page has it. A NUL becomes a byte that shows as U+FFFD. */
static void copy_line(struct quoter *q, const struct file *file, uint32_t number,
                      char text[LONGEST_LINE + 1]) {
  struct ctx_source_line line = ctx_source_line(&q->sources, file->name, number);
  size_t length = line.length < LONGEST_LINE ? line.length : LONGEST_LINE;
  for (size_t i = 0; i < length; i++)
    text[i] = (char)(line.text[i] ? line.text[i] : '\xff');
  text[length] = '\0';
}

static uint64_t size_of(struct quoter *q, const struct file *file, uint32_t number) {
  char text[LONGEST_LINE + 1];
  copy_line(q, file, number, text);
  return ctx_html_text_size(text, strlen(text));
}

/* Quotes all of these lines, or none. */
static void take(struct quoter *q, const struct file *file, uint32_t first, uint64_t last) {
  uint64_t size = 0;
  last = last < file->line_count ? last : file->line_count;
  for (uint32_t line = first; line <= last && size <= q->budget; line++)
    size += file->is_quoted[line] ? 0 : size_of(q, file, line);
  if (size > q->budget)
    return;
  q->budget -= size;
  for (uint32_t line = first; line <= last; line++)
    file->is_quoted[line] = true;
}

static int most_wanted_first(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct ctx_map_entry *x = a, *y = b;
  int order = CTX_ORDER(y->value, x->value);
  return order ? order : CTX_ORDER(x->key, y->key);
}

/* Each run of quoted lines follows the number of its first. */
static void put_file(struct quoter *q, const struct file *file) {
  const struct ctx_source *source = ctx_source_file(&q->sources, file->name);
  ctx_json(q->page->json, "{file:%u error:%s isChanged:%u lineCount:%u lines:[",
           ctx_html_file(q->page, file->name), ctx_html_text(source->error),
           (unsigned)source->changed, file->line_count);
  for (uint32_t line = 1; line <= file->line_count; line++) {
    if (!file->is_quoted[line])
      continue;
    if (!file->is_quoted[line - 1])
      ctx_json(q->page->json, "%u", line);
    char text[LONGEST_LINE + 1];
    copy_line(q, file, line, text);
    ctx_json(q->page->json, "%s", text);
  }
  ctx_json(q->page->json, "]}");
}

void ctx_html_sources(struct ctx_html_page *page) {
  struct quoter q = {.page = page, .budget = ctx_html_budget(page, BUDGET)};
  ctx_sources_init(&q.sources, page->view.arena, page->view.profile, page->view.options->remaps);
  struct ctx_map_entry *wanted = page->quoted.entries;
  uint32_t wanted_count = page->quoted.count;
  page->quoted = (struct ctx_map){0}; /* Sorting spoils it as a map. */
  ctx_sort(wanted, wanted_count, sizeof *wanted, most_wanted_first, NULL);
  for (uint32_t i = 0; i < wanted_count; i++) {
    uint32_t line = (uint32_t)wanted[i].key;
    take(&q, open_file(&q, (uint32_t)(wanted[i].key >> 32)), line > AROUND ? line - AROUND : 1,
         (uint64_t)line + AROUND);
  }
  ctx_json(page->json, "[");
  for (uint32_t i = 0; i < q.file_count; i++) {
    if (page->view.options->all ||
        !ctx_is_library_file(page->view.profile->strings[q.files[i].name]))
      take(&q, &q.files[i], 1, UINT32_MAX);
    put_file(&q, &q.files[i]);
  }
  ctx_json(page->json, "]");
}
