#include "common/report/view.h"

void ctx_view_init(struct ctx_view *view, struct ctx_arena *arena,
                   const struct ctx_profile *profile, const struct ctx_report_options *options,
                   struct ctx_out *out) {
  *view = (struct ctx_view){.arena = arena,
                            .profile = profile,
                            .options = options,
                            .out = out,
                            .selections =
                                CTX_NEW(arena, struct ctx_selection, profile->analysis_count)};
  ctx_tree_init(&view->tree, arena, profile);
  for (uint32_t i = 0; i < profile->analysis_count; i++) {
    const struct ctx_profile_analysis *analysis = &profile->analyses[i];
    if (!ctx_shows_analysis(options, profile, analysis))
      continue;
    struct ctx_selection *s = &view->selections[view->selection_count++];
    ctx_select(s, arena, profile, analysis, options);
    s->sites = options->unfolded ? NULL : view->tree.sites;
  }
}

const char *ctx_object_kind_name(enum ctxsan_object_kind kind) {
  static const char *const names[] = {
      [CTXSAN_OBJECT_NONE] = "unknown",    [CTXSAN_OBJECT_STATIC] = "static",
      [CTXSAN_OBJECT_HEAP] = "heap",       [CTXSAN_OBJECT_STACK] = "stack",
      [CTXSAN_OBJECT_MAPPING] = "mapping", [CTXSAN_OBJECT_CUSTOM] = "custom",
  };
  return names[kind];
}
