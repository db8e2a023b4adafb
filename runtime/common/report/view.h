/* view.h: what the text and JSON renderers start from. */
#ifndef CTX_COMMON_REPORT_VIEW_H
#define CTX_COMMON_REPORT_VIEW_H

#include "common/report/selection.h"
#include "common/report/tree.h"

struct ctx_view {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  const struct ctx_report_options *options;
  struct ctx_out *out;
  struct ctx_tree tree;
  struct ctx_selection *selections; /* The analyses that were asked for. */
  uint32_t selection_count;
};

void ctx_view_init(struct ctx_view *view, struct ctx_arena *arena,
                   const struct ctx_profile *profile, const struct ctx_report_options *options,
                   struct ctx_out *out);

/* The suppressions that are for an analysis of the view, and hide none of its rows. */
struct ctx_suppressions ctx_unused_suppressions(const struct ctx_view *view);

/* Whether the text has tables in place of findings. */
static inline bool ctx_wants_tables(const struct ctx_report_options *options) {
  return options->by != CTX_BY_FINDING || options->inclusive || options->earlier || options->tree ||
         options->sort || options->metrics;
}

/* How the text groups a table. */
static inline enum ctx_report_by ctx_text_grouping(const struct ctx_report_options *options) {
  bool by_context = !options->tree && (options->inclusive || options->earlier);
  return options->by != CTX_BY_FINDING ? options->by
         : by_context                  ? CTX_BY_CONTEXT
                                       : CTX_BY_FUNCTION;
}

const char *ctx_object_kind_name(enum ctxsan_object_kind kind);

#endif
