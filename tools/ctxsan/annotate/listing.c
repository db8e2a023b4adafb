/* listing.c: one file's source with its margin, and the machine code of its lines. */
#include "ctxsan/annotate/annotate.h"

#include "common/report/names.h"
#include "common/support/sort.h"
#include "ctxsan/fingerprints.h"
#include "lib/command/cli.h"

#include <string.h>
#include <unistd.h>

enum { AROUND = 2, TAB_STOP = 8, SHOWN_INSTRUCTIONS = 24, NUMBER_WIDTH = 7 };

struct page {
  struct ctx_listing *listing;
  struct ctx_printer *p;
  struct ctx_arena *arena;
  uint32_t file;
  struct ctx_source source;
  uint32_t *compiled; /* For each line of the file as it is now: the line that it was, or 0. */
  const struct ctx_margin_line *lines; /* This file's. */
  uint32_t line_count;
};

static uint32_t print_now(const struct page *page, uint32_t line) {
  struct ctx_source_line text = ctx_source_line(&page->p->sources, page->file, line);
  return ctxsan_line_fingerprint(text.text, text.length) & ~CTXSAN_FINGERPRINT_INDENT;
}

/* The nearest line that has that print and is not taken, or 0. */
static uint32_t find_near(const struct page *page, const uint32_t *prints, uint32_t print,
                          int64_t expected) {
  int64_t count = page->source.line_count;
  expected = expected < 1 ? 1 : expected > count ? count : expected;
  for (int64_t distance = 0; distance < count; distance++)
    for (int64_t at = expected + distance; at >= expected - distance;
         at -= 2 * distance + !distance)
      if (at >= 1 && at <= count && prints[at] == print && !page->compiled[at])
        return (uint32_t)at;
  return 0;
}

static int by_line(const void *a, const void *b, void *unused) {
  (void)unused;
  return CTX_ORDER(((const struct ctx_profile_source *)a)->line,
                   ((const struct ctx_profile_source *)b)->line);
}

/* In a file that has changed, each line's numbers go to where its text is now. */
static void follow_lines(struct page *page) {
  const struct ctx_profile *profile = page->p->view->profile;
  uint32_t count = page->source.line_count, known_count = 0;
  page->compiled = CTX_NEW(page->arena, uint32_t, count + 1);
  for (uint32_t line = 1; line <= count && !page->source.changed; line++)
    page->compiled[line] = line;
  if (!page->source.changed)
    return;
  uint32_t *prints = CTX_NEW(page->arena, uint32_t, count + 1);
  for (uint32_t line = 1; line <= count; line++)
    prints[line] = print_now(page, line);
  struct ctx_profile_source *known = NULL;
  for (uint32_t i = 0; i < profile->source_count; i++)
    if (profile->sources[i].file == page->file && profile->sources[i].line)
      *CTX_PUSH(page->arena, known, known_count) = profile->sources[i];
  ctx_sort(known, known_count, sizeof *known, by_line, NULL);
  int64_t shift = 0;
  for (uint32_t i = 0; i < known_count; i++) {
    uint32_t now = find_near(page, prints, known[i].fingerprint & ~CTXSAN_FINGERPRINT_INDENT,
                             known[i].line + shift);
    if (!now)
      continue;
    page->compiled[now] = known[i].line;
    shift = (int64_t)now - known[i].line;
  }
}

static const struct ctx_margin_line *margin_at(const struct page *page, uint32_t line) {
  uint32_t low = 0, high = page->line_count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (page->lines[middle].line < line)
      low = middle + 1;
    else
      high = middle;
  }
  return low < page->line_count && page->lines[low].line == line ? &page->lines[low] : NULL;
}

static void print_with_tabs(struct ctx_printer *p, const char *text, size_t length) {
  size_t start = p->column;
  for (const char *tab; (tab = memchr(text, '\t', length));) {
    ctx_print_bytes(p, CTX_PLAIN, text, (size_t)(tab - text));
    ctx_print_to(p, p->column + TAB_STOP - (p->column - start) % TAB_STOP);
    length -= (size_t)(tab + 1 - text);
    text = tab + 1;
  }
  ctx_print_bytes(p, CTX_PLAIN, text, length);
  ctx_print(p, CTX_PLAIN, "\n");
}

static void begin_aside(const struct page *page) {
  ctx_print_to(page->p, page->listing->margin.width + NUMBER_WIDTH + 1);
  ctx_print(page->p, CTX_MARGIN, ":");
}

static void print_machine_code(const struct page *page, uint32_t line) {
  const struct ctx_machine_code *code = &page->listing->code;
  uint32_t first = 0, end = code->count;
  while (first < end) {
    const struct ctx_instruction *middle = &code->instructions[first + (end - first) / 2];
    if (ctx_pair(middle->file, middle->line) < ctx_pair(page->file, line))
      first = (uint32_t)(middle - code->instructions) + 1;
    else
      end = (uint32_t)(middle - code->instructions);
  }
  while (end < code->count && code->instructions[end].file == page->file &&
         code->instructions[end].line == line)
    end++;
  for (uint32_t i = first; i < end; i++) {
    const struct ctx_instruction *at = &code->instructions[i];
    begin_aside(page);
    if (i - first == SHOWN_INSTRUCTIONS && !page->p->view->options->all) {
      ctx_print(page->p, CTX_FAINT, "     ... and %'u more\n", end - i);
      break;
    }
    if (i == first || at->function != at[-1].function) {
      ctx_print(page->p, CTX_FAINT, "   in %s\n", ctx_short_name(page->arena, at->function));
      begin_aside(page);
    }
    ctx_print(page->p, CTX_FAINT, "%10lx  ", at->address);
    print_with_tabs(page->p, at->text, strlen(at->text));
  }
}

static void print_line(const struct page *page, uint32_t number, uint32_t compiled,
                       struct ctx_source_line text) {
  const struct ctx_margin_line *margin = margin_at(page, compiled);
  ctx_print_margin(page->p, &page->listing->margin, margin);
  ctx_print(page->p, CTX_MARGIN, "%*u |%s", NUMBER_WIDTH, number, text.length ? " " : "");
  print_with_tabs(page->p, text.text ? text.text : "", text.length);
  if (margin || page->p->view->options->all)
    print_machine_code(page, compiled);
}

static void print_source(const struct page *page, bool whole, bool *is_placed) {
  uint32_t count = page->source.line_count, last = 0;
  bool *is_shown = CTX_NEW(page->arena, bool, count + 2 * AROUND + 1) + AROUND;
  for (uint32_t line = 1; line <= count; line++) {
    const struct ctx_margin_line *margin = margin_at(page, page->compiled[line]);
    if (margin && page->lines)
      is_placed[margin - page->lines] = true;
    if (whole || (margin && margin->weight > 0))
      memset(is_shown + line - AROUND, true, 2 * AROUND + 1);
  }
  for (uint32_t line = 1; line <= count && !page->p->view->out->error; line++) {
    if (!is_shown[line])
      continue;
    if (last && last + 1 < line) {
      ctx_print_to(page->p, page->listing->margin.width);
      ctx_print(page->p, CTX_MARGIN, "%*s\n", NUMBER_WIDTH, "...");
    }
    last = line;
    print_line(page, line, page->compiled[line],
               ctx_source_line(&page->p->sources, page->file, line));
  }
}

/* It goes to standard error as well if the listing is being saved, and so not read yet. */
static void warn(const struct page *page) {
  const struct ctx_source *source = &page->source;
  if (!source->error && !source->changed)
    return;
  const char *text =
      source->error
          ? ctx_arena_format(page->arena, "%s: %s. If it is elsewhere, give --remap=OLD=NEW.",
                             source->path, source->error)
          : ctx_arena_format(
                page->arena,
                "%s has changed since it was compiled. The numbers follow their lines' text.",
                source->path);
  ctx_print(page->p, CTX_WARNING, "warning: ");
  ctx_print(page->p, CTX_PLAIN, "%s\n", text);
  if (isatty(STDOUT_FILENO))
    return;
  ctx_out_flush(page->p->view->out);
  ctx_note("warning: %s", text);
}

void ctx_print_listing(struct ctx_listing *listing, uint32_t file, bool whole) {
  struct ctx_printer *p = &listing->printer;
  const struct ctx_margin *margin = &listing->margin;
  struct page page = {.listing = listing,
                      .p = p,
                      .arena = p->view->arena,
                      .file = file,
                      .source = *ctx_source_file(&p->sources, file)};
  for (uint32_t i = margin->line_count; i--;)
    if (margin->lines[i].file == file) {
      page.lines = &margin->lines[i];
      page.line_count++;
    }
  ctx_print(p, CTX_MARGIN, "--> ");
  ctx_print(p, CTX_STRONG, "%s\n", ctx_near_path(p, page.source.path));
  warn(&page);
  follow_lines(&page);
  ctx_print_margin_headings(p, margin);
  bool *is_placed = CTX_NEW(page.arena, bool, page.line_count);
  print_source(&page, whole, is_placed);
  const char *gone = page.source.error ? "" : "(as compiled; the file no longer has this line)";
  for (uint32_t i = 0; i < page.line_count; i++)
    if (!is_placed[i] && (whole || page.lines[i].weight > 0))
      print_line(&page, page.lines[i].line, page.lines[i].line,
                 (struct ctx_source_line){.text = gone, .length = strlen(gone)});
}
