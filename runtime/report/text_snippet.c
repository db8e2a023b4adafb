/* text_snippet.c: quotes source lines with a caret and a label, as a compiler does. */
#include "report/printer.h"

#include <string.h>

enum { WINDOW = 92, LEAD = 30 }; /* A long line shows WINDOW bytes, from LEAD before the caret. */

struct quote {
  struct ctx_mark mark;
  const struct ctx_profile_context *at;
  struct ctx_source_line line;
  bool is_main;
};

static struct quote find_quote(struct ctx_printer *p, struct ctx_mark mark, bool is_main) {
  const struct ctx_profile_context *at = &p->view->profile->contexts[mark.context];
  return (struct quote){
      mark, at, ctx_source_line(p->view->arena, &p->sources, p->view->profile, at->file, at->line),
      is_main};
}

static size_t indent_of(struct ctx_source_line line) {
  size_t indent = 0;
  while (indent < line.length && (line.text[indent] == ' ' || line.text[indent] == '\t'))
    indent++;
  return indent;
}

/* The offset of the caret. With no column, or one that the file no longer has, the first word's. */
static size_t caret_of(const struct quote *q) {
  size_t indent = indent_of(q->line);
  return q->at->column > indent && q->at->column <= q->line.length ? q->at->column - 1 : indent;
}

static size_t character_start(struct ctx_source_line line, size_t at) {
  for (int i = 0; i < 3 && at && at < line.length && (line.text[at] & 0xc0) == 0x80; i++)
    at--;
  return at;
}

static void print_code(struct ctx_printer *p, const char *text, size_t first, size_t end) {
  for (size_t at = first; at < end; at++) {
    if (text[at] != '\t')
      continue;
    ctx_print_bytes(p, CTX_PLAIN, text + first, at - first);
    ctx_print_to(p, p->column + 1);
    first = at + 1;
  }
  if (first < end)
    ctx_print_bytes(p, CTX_PLAIN, text + first, end - first);
}

/* Returns the column of the caret. */
static size_t print_line(struct ctx_printer *p, size_t margin, const struct quote *q) {
  size_t indent = indent_of(q->line), first = indent, end = q->line.length, caret = caret_of(q);
  if (end - first > WINDOW && caret > first + WINDOW - LEAD)
    first = character_start(q->line, caret - LEAD);
  if (end - first > WINDOW)
    end = character_start(q->line, first + WINDOW);
  ctx_print(p, CTX_MARGIN, "%*u |", (int)margin, q->at->line);
  ctx_print(p, CTX_FAINT, first > indent ? " ..." : " ");
  print_code(p, q->line.text, first, caret);
  size_t column = p->column;
  print_code(p, q->line.text, caret, end);
  ctx_print(p, CTX_FAINT, end < q->line.length ? "...\n" : "\n");
  return column;
}

static void print_gutter(struct ctx_printer *p, size_t margin) {
  ctx_print_to(p, margin + 1);
  ctx_print(p, CTX_MARGIN, "|");
}

static void print_quote(struct ctx_printer *p, size_t margin, const struct quote *q) {
  enum ctx_ink ink = q->is_main ? CTX_FAULT : CTX_MARGIN;
  size_t column = q->line.text ? print_line(p, margin, q) : 0, width = strlen(q->mark.label) + 1;
  print_gutter(p, margin);
  if (!q->line.text) {
    ctx_print(p, ink, " %s\n", q->mark.label);
  } else if (column + width >= CTX_PAGE_WIDTH && column > p->column + width) {
    ctx_print_to(p, column - width);
    ctx_print(p, ink, "%s %c\n", q->mark.label, q->is_main ? '^' : '-');
  } else {
    ctx_print_to(p, column);
    ctx_print(p, ink, "%c %s\n", q->is_main ? '^' : '-', q->mark.label);
  }
}

static void print_place(struct ctx_printer *p, size_t margin, const struct quote *q) {
  ctx_print_to(p, margin);
  ctx_print(p, CTX_MARGIN, q->is_main ? "-->" : ":::");
  ctx_print(p, CTX_PLAIN, " %s\n", ctx_full_place(p, q->mark.context));
}

void ctx_print_snippet(struct ctx_printer *p, size_t margin, struct ctx_mark main,
                       struct ctx_mark other) {
  struct quote first = find_quote(p, main, true), second = find_quote(p, other, false);
  print_place(p, margin, &first);
  bool together = first.line.text && second.line.text && first.at->file == second.at->file;
  if (together && second.at->line < first.at->line) {
    print_quote(p, margin, &second);
    print_quote(p, margin, &first);
    return;
  }
  print_quote(p, margin, &first);
  if (!other.context)
    return;
  if (!together)
    print_place(p, margin, &second);
  print_quote(p, margin, &second);
}
