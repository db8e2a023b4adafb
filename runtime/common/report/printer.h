/* printer.h: the pieces that the text report is made of. Whatever comes from a profile goes out
 * through these, which keep it printable. */
#ifndef CTX_COMMON_REPORT_PRINTER_H
#define CTX_COMMON_REPORT_PRINTER_H

#include "common/report/amounts.h"
#include "common/report/findings.h"
#include "common/report/source.h"
#include "common/report/table.h"
#include "common/report/view.h"

enum { CTX_PAGE_WIDTH = 100 };

enum ctx_ink { CTX_PLAIN, CTX_STRONG, CTX_FAINT, CTX_FAULT, CTX_MARGIN, CTX_HELP, CTX_WARNING };

struct ctx_printer {
  struct ctx_view *view;
  struct ctx_sources sources;
  const char *directory; /* The current one, with a final slash; or null. */
  const char **names;    /* For each function, its short name once it is needed. */
  size_t column;
};

void ctx_printer_init(struct ctx_printer *printer, struct ctx_view *view);

/* A newline at the end of `format` ends the line. Any other is escaped. */
CTX_PRINTF(3, 4)
void ctx_print(struct ctx_printer *printer, enum ctx_ink ink, const char *format, ...);
void ctx_print_bytes(struct ctx_printer *printer, enum ctx_ink ink, const char *text,
                     size_t length);

/* Pads with spaces up to a column. */
void ctx_print_to(struct ctx_printer *printer, size_t column);

/* Prints words and ends the line. What passes the page's width goes on under the first word. */
void ctx_print_wrapped(struct ctx_printer *printer, const char *text);

/* The same after a word such as "note" and a colon. */
void ctx_print_remark(struct ctx_printer *printer, enum ctx_ink ink, const char *kind,
                      const char *text);

/* "put app.c:6" */
void ctx_print_frame(struct ctx_printer *printer, uint32_t context);

const char *ctx_function_name(struct ctx_printer *printer, uint32_t context);

/* "app.c:6", or the module of a frame with no file. */
const char *ctx_short_place(const struct ctx_printer *printer, uint32_t context);

/* A path, relative to the current directory if it is inside it. */
const char *ctx_near_path(const struct ctx_printer *printer, const char *path);

/* "src/app.c:6:38" */
const char *ctx_full_place(const struct ctx_printer *printer, uint32_t context);

/* "heap block allocated in make app.c:3, field next" */
const char *ctx_object_text(struct ctx_printer *printer, uint32_t object, bool with_field);

/* The larger parts, each in its own file. */

struct ctx_mark {
  uint32_t context;
  const char *label;
};

/* Quotes the source at `main`, and at `other` if it has a context, past a margin of that width. */
void ctx_print_snippet(struct ctx_printer *printer, size_t margin, struct ctx_mark main,
                       struct ctx_mark other);

void ctx_print_paths(struct ctx_printer *printer, size_t indent, const struct ctx_profile_row *row,
                     const struct ctxsan_waste_words *words, bool are_accesses);
void ctx_print_finding(struct ctx_printer *printer, const struct ctx_finding *finding,
                       uint32_t number);
/* For the summary; null unless the metrics are a histogram of distances. */
const char *ctx_histogram_summary(const struct ctx_selection *selection);
/* These two print nothing unless the metrics have their shape. The second says if it printed. */
void ctx_print_levels(struct ctx_printer *printer, const struct ctx_selection *selection);
bool ctx_print_histogram(struct ctx_printer *printer, const struct ctx_selection *selection,
                         enum ctx_report_by by);

/* Adds to a group's first column; for CTX_NO_GROUP, to its heading. */
typedef void ctx_cells_printer(struct ctx_printer *printer, const struct ctx_flat_table *table,
                               uint32_t group);

/* `branches` has what a tree draws before each group. It and `more` may be null. */
void ctx_print_table(struct ctx_printer *printer, const struct ctx_flat_table *table,
                     const char *const *branches, ctx_cells_printer *more);
void ctx_print_table_title(struct ctx_printer *printer, const struct ctx_selection *selection,
                           enum ctx_report_by by, bool is_empty);

/* A report is its summary, then its results: findings, tables and the footer. */
typedef void ctx_flat_table_printer(struct ctx_printer *printer,
                                    const struct ctx_selection *selection, enum ctx_report_by by);
void ctx_print_summary(struct ctx_printer *printer);
void ctx_print_results(struct ctx_printer *printer, ctx_flat_table_printer *print_table);

/* The losses and notes, and how to see the profile or more of it. */
void ctx_print_footer(struct ctx_printer *printer, bool there_is_more);

/* Says what a table's group is, and ends the line. */
void ctx_print_subject(struct ctx_printer *printer, const struct ctx_profile_row *member,
                       enum ctx_report_by by);

#endif
