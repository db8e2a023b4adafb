/* render.h: a diff as text or JSON, written to the output of its views. */
#ifndef CTX_CTXSAN_DIFF_RENDER_H
#define CTX_CTXSAN_DIFF_RENDER_H

#include "common/report/notes.h"
#include "common/report/printer.h"
#include "ctxsan/diff/gates.h"

enum { CTX_DEFAULT_CHANGES = 5 };

struct ctx_diff_report {
  struct ctx_diff diff;
  const char *const *paths; /* For each side. */
  struct ctx_gate *gates;
  uint32_t gate_count;
  struct ctx_notes notes; /* What makes the two hard to compare. */
};

/* Fills in `notes`, with what makes the comparison less than exact. */
void ctx_diff_take_notes(struct ctx_diff_report *report);

void ctx_render_diff_text(struct ctx_diff_report *report);
void ctx_render_diff_json(struct ctx_diff_report *report);

/* There is a printer for each side. */
void ctx_print_diff_table(struct ctx_printer *printers, const struct ctx_diff *diff,
                          const struct ctx_diff_analysis *analysis, enum ctx_report_by by);

#endif
