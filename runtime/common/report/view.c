#include "common/report/view.h"

#include "common/support/glob.h"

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

static void find_used(const struct ctx_selection *s, bool *is_used) {
  bool *paths = CTX_NEW(s->arena, bool, s->profile->context_count);
  for (uint32_t i = 0; i < s->analysis->row_count; i++)
    if (ctx_row_has_value(s, i, CTX_ROW_SUPPRESSED))
      paths[s->analysis->rows[i].context] = paths[s->analysis->rows[i].earlier] = true;
  ctx_suppressions_find_used(s->arena, s->options->suppressions, s->profile, s->name, paths,
                             is_used);
}

struct ctx_suppressions ctx_unused_suppressions(const struct ctx_view *v) {
  const struct ctx_suppressions *all = v->options->suppressions;
  struct ctx_suppressions unused = {0};
  if (!all)
    return unused;
  bool *is_used = CTX_NEW(v->arena, bool, all->count);
  for (uint32_t i = 0; i < v->selection_count; i++)
    if (v->selections[i].suppressed_rows)
      find_used(&v->selections[i], is_used);
  for (uint32_t rule = 0; rule < all->count; rule++) {
    bool applies = false;
    for (uint32_t i = 0; i < v->selection_count; i++)
      applies |= ctx_glob(all->rules[rule].analysis, v->selections[i].name, 0);
    if (applies && !is_used[rule])
      *CTX_PUSH(v->arena, unused.rules, unused.count) = all->rules[rule];
  }
  return unused;
}

const char *ctx_object_kind_name(enum ctxsan_object_kind kind) {
  static const char *const names[] = {
      [CTXSAN_OBJECT_NONE] = "unknown",    [CTXSAN_OBJECT_STATIC] = "static",
      [CTXSAN_OBJECT_HEAP] = "heap",       [CTXSAN_OBJECT_STACK] = "stack",
      [CTXSAN_OBJECT_MAPPING] = "mapping", [CTXSAN_OBJECT_CUSTOM] = "custom",
  };
  return names[kind];
}
