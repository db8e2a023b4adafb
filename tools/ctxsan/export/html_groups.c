#include "ctxsan/export/html_groups.h"

static uint64_t key_of(const struct ctx_html_grouping *g, const struct ctx_tree *tree,
                       enum ctx_html_by by, uint32_t context) {
  const struct ctx_profile_context *contexts = tree->profile->contexts, *c = &contexts[context];
  switch (by) {
  case CTX_HTML_BY_FUNCTION:
    return c->function;
  case CTX_HTML_BY_CALL:
    return ctx_pair(contexts[tree->sites[c->parent]].function, c->function);
  case CTX_HTML_BY_LINE:
    return ctx_place(c, false);
  case CTX_HTML_BY_OWN_LINE:
    return ctx_hash(ctx_place(c, false), c->function);
  default:
    return ctx_pair(ctx_html_group_of(g, c->parent), c->function);
  }
}

void ctx_html_group(struct ctx_html_grouping *g, const struct ctx_tree *tree, enum ctx_html_by by) {
  const struct ctx_profile *p = tree->profile;
  *g = (struct ctx_html_grouping){.profile = *p};
  g->profile.contexts = CTX_NEW(tree->arena, struct ctx_profile_context, p->context_count);
  CTX_PUSH(tree->arena, g->members, g->count)[0] = 0;
  uint8_t *depths = CTX_NEW(tree->arena, uint8_t, p->context_count);
  _Static_assert(CTX_HTML_DEEPEST_NODE <= UINT8_MAX, "a depth is a byte");
  struct ctx_map numbers = {0};
  for (uint32_t i = 1; i < p->context_count; i++) {
    struct ctx_profile_context *c = &g->profile.contexts[i];
    *c = p->contexts[i];
    c->file = 1; /* With none, the table would tell functions apart. */
    bool too_deep = by == CTX_HTML_BY_NODE && depths[c->parent] == CTX_HTML_DEEPEST_NODE;
    if (too_deep || tree->sites[i] != i) {
      g->is_cut |= too_deep;
      depths[i] = depths[c->parent];
      c->line = ctx_html_group_of(g, c->parent);
      continue;
    }
    depths[i] = depths[c->parent] + (by == CTX_HTML_BY_NODE);
    uint64_t *number = ctx_map_at(tree->arena, &numbers, key_of(g, tree, by, i));
    if (!*number) {
      *number = g->count;
      *CTX_PUSH(tree->arena, g->members, g->count) = i;
    }
    c->line = (uint32_t)*number;
  }
  ctx_map_free(tree->arena, &numbers);
  ctx_arena_release(tree->arena, depths, p->context_count, sizeof *depths);
}

struct ctx_profile_row *ctx_html_copy_rows(struct ctx_selection *s) {
  struct ctx_profile_analysis *a = CTX_NEW(s->arena, struct ctx_profile_analysis, 1);
  *a = *s->analysis;
  a->rows = CTX_NEW(s->arena, struct ctx_profile_row, a->row_count);
  for (uint32_t i = 0; i < a->row_count; i++)
    a->rows[i] = s->analysis->rows[i];
  s->analysis = a;
  return a->rows;
}
