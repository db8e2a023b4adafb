/* request.h: the options that report, annotate and diff share. */
#ifndef CTX_CTXSAN_REQUEST_H
#define CTX_CTXSAN_REQUEST_H

#include "common/report/report.h"
#include "lib/command/cli.h"

/* A command's table has the first list's rows, perhaps the second's, and then its own. */
enum {
  CTX_OPTION_ANALYSIS,
  CTX_OPTION_METRICS,
  CTX_OPTION_INCLUSIVE,
  CTX_OPTION_EARLIER,
  CTX_OPTION_THREAD,
  CTX_OPTION_FOCUS,
  CTX_OPTION_IGNORE,
  CTX_OPTION_SUPPRESSIONS,
  CTX_OPTION_NO_FOLD,
  CTX_OPTION_TOP,
  CTX_OPTION_ALL,
  CTX_OPTION_REMAP,
  CTX_OPTION_COLOR,
  CTX_VIEW_OPTIONS_END,

  CTX_OPTION_FORMAT = CTX_VIEW_OPTIONS_END,
  CTX_OPTION_BY,
  CTX_OPTION_SORT,
  CTX_TABLE_OPTIONS_END,
};

// clang-format off
#define CTX_VIEW_OPTIONS(things) \
  [CTX_OPTION_ANALYSIS] = {"--analysis", "NAME", "Show only this analysis"}, \
  [CTX_OPTION_METRICS] = {"--metrics", "LIST", "The columns of text, as in 'reads,l1_*'"}, \
  [CTX_OPTION_INCLUSIVE] = {"--inclusive", NULL, "Add what callees did"}, \
  [CTX_OPTION_EARLIER] = {"--earlier", NULL, "Charge each pair to its earlier access"}, \
  [CTX_OPTION_THREAD] = {"--thread", "N", "Show only this thread; the main thread is 0"}, \
  [CTX_OPTION_FOCUS] = {"--focus", "PATTERN", "Keep only paths through such a function or file; may be repeated"}, \
  [CTX_OPTION_IGNORE] = {"--ignore", "PATTERN", "Leave out paths through such a function or file; may be repeated"}, \
  [CTX_OPTION_SUPPRESSIONS] = {"--suppressions", "FILE", "Hide what the file's rules match; may be repeated"}, \
  [CTX_OPTION_NO_FOLD] = {"--no-fold", NULL, "Keep the standard library's frames apart from their callers"}, \
  [CTX_OPTION_TOP] = {"--top", "N", "Show N " things " for each analysis"}, \
  [CTX_OPTION_ALL] = {"--all", NULL, "Show all " things}, \
  [CTX_OPTION_REMAP] = {"--remap", "OLD=NEW", "Read source that was under OLD from NEW; may be repeated"}, \
  [CTX_OPTION_COLOR] = {"--color", "WHEN", "auto (the default), always or never"}

#define CTX_TABLE_OPTIONS \
  [CTX_OPTION_FORMAT] = {"--format", "FORMAT", "text (the default) or json"}, \
  [CTX_OPTION_BY] = {"--by", "GROUP", "Show a table by context, line, function, file, module, object or field"}, \
  [CTX_OPTION_SORT] = {"--sort", "METRIC", "Order tables by this metric"}
// clang-format on

struct ctx_request {
  struct ctx_arena *arena;
  struct ctx_report_options options;
  const char **operands, **suppression_files;
  size_t operand_count, suppression_file_count;
  struct ctx_suppressions focus, ignore;
};

void ctx_request_init(struct ctx_request *request, struct ctx_arena *arena);

/* Takes an operand or a shared option. */
void ctx_request_apply(struct ctx_request *request, const struct ctx_cli *cli, int option);

/* Fails unless the options go together, and each name in them is known to one of the profiles,
 * which are the first operands. Then reads the suppressions. */
void ctx_request_fit(struct ctx_request *request, const struct ctx_profile *const *profiles,
                     size_t count);

/* Fails unless the name is null, or that of a metric in an analysis that is shown. */
void ctx_request_check_metric(const struct ctx_request *request, const struct ctx_profile *profile,
                              const char *name);

/* Ends with null. */
const char **ctx_analysis_names_of(struct ctx_arena *arena, const struct ctx_profile *profile);

#endif
