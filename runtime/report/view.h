/* view.h: what the text and JSON renderers start from. */
#ifndef CTX_REPORT_VIEW_H
#define CTX_REPORT_VIEW_H

#include "report/selection.h"
#include "report/tree.h"

struct ctx_view {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  const struct ctx_report_options *options;
  struct ctx_out *out;
  struct ctx_tree tree;
  struct ctx_selection *selections; /* The analyses that were asked for. */
  uint32_t selection_count;
};

void ctx_render_text(struct ctx_view *view);
void ctx_render_json(struct ctx_view *view);

const char *ctx_object_kind_name(enum ctxsan_object_kind kind);

#endif
