/* text_snippet.c: quotes source lines with a caret and a label, as a compiler does. */
#include "common/report/printer.h"

#include <string.h>

enum { WINDOW = 92, LEAD = 30 }; /* A long line shows WINDOW bytes, from LEAD before the caret. */

struct quote {
  struct ctx_mark mark;
  const struct ctx_profile_context *at;
  struct ctx_source_line line;
  bool is_main;
  size_t column; /* Of its caret, once its line is printed. */
};

static struct quote find_quote(struct ctx_printer *p, struct ctx_mark mark, bool is_main) {
  const struct ctx_profile_context *at = &p->view->profile->contexts[mark.context];
  struct ctx_source_line line = ctx_source_line(&p->sources, at->file, at->line);
  return (struct quote){mark, at, line.changed ? (struct ctx_source_line){0} : line, is_main, 0};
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

/* Prints the line of two quotes, or of one given twice, and sets the columns of their carets. */
static void print_line(struct ctx_printer *p, size_t margin, struct quote *left,
                       struct quote *right) {
  struct ctx_source_line line = left->line;
  size_t indent = indent_of(line), first = indent, end = line.length;
  if (end - first > WINDOW && caret_of(left) > first + WINDOW - LEAD)
    first = caret_of(left) - LEAD + WINDOW < end ? caret_of(left) - LEAD : end - WINDOW;
  if (end - first > WINDOW)
    end = character_start(line, first + WINDOW);
  first = character_start(line, first);
  ctx_print(p, CTX_MARGIN, "%*u |", (int)margin, left->at->line);
  ctx_print(p, CTX_FAINT, first > indent ? " ..." : " ");
  print_code(p, line.text, first, caret_of(left));
  left->column = p->column;
  print_code(p, line.text, caret_of(left), caret_of(right));
  right->column = p->column;
  print_code(p, line.text, caret_of(right), end);
  ctx_print(p, CTX_FAINT, end < line.length ? "...\n" : "\n");
}

static void print_label(struct ctx_printer *p, size_t margin, const struct quote *q) {
  enum ctx_ink ink = q->is_main ? CTX_FAULT : CTX_MARGIN;
  size_t width = strlen(q->mark.label) + 1;
  ctx_print_to(p, margin + 1);
  ctx_print(p, CTX_MARGIN, "|");
  /* With no column, a caret would point at whatever the line starts with. */
  if (!q->line.text || !q->at->column) {
    ctx_print(p, ink, " %s\n", q->mark.label);
  } else if (q->column + width >= CTX_PAGE_WIDTH && q->column > p->column + width) {
    ctx_print_to(p, q->column - width);
    ctx_print(p, ink, "%s %c\n", q->mark.label, q->is_main ? '^' : '-');
  } else {
    ctx_print_to(p, q->column);
    ctx_print(p, ink, "%c %s\n", q->is_main ? '^' : '-', q->mark.label);
  }
}

static void print_quote(struct ctx_printer *p, size_t margin, struct quote *q) {
  if (q->line.text)
    print_line(p, margin, q, q);
  print_label(p, margin, q);
}

/* Two quotes from one file, in its order. A short line that has both is shown once. */
static void print_both(struct ctx_printer *p, size_t margin, struct quote *a, struct quote *b) {
  bool same_line = a->at->line == b->at->line;
  bool in_order = same_line ? caret_of(a) <= caret_of(b) : a->at->line < b->at->line;
  struct quote *first = in_order ? a : b, *second = in_order ? b : a;
  if (same_line && a->line.length - indent_of(a->line) <= WINDOW) {
    print_line(p, margin, first, second);
    print_label(p, margin, second);
    print_label(p, margin, first);
  } else {
    print_quote(p, margin, first);
    print_quote(p, margin, second);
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
  if (first.line.text && second.line.text && first.at->file == second.at->file) {
    print_both(p, margin, &first, &second);
    return;
  }
  print_quote(p, margin, &first);
  if (other.context) {
    print_place(p, margin, &second);
    print_quote(p, margin, &second);
  }
}
