#include "ctxsan/export/costs.h"

#include "common/profile/metric.h"

#include <string.h>

void ctx_self_costs(const struct ctx_column *column, uint64_t *costs) {
  const struct ctx_selection *s = column->selection;
  memset(costs, 0, s->profile->context_count * sizeof *costs);
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    uint64_t *cost = &costs[ctx_charge_of(s, row).context];
    *cost = ctx_combine(column->metric, *cost, ctx_column_value(column, row));
  }
}

void ctx_include_callees(const struct ctx_column *column, uint64_t *costs) {
  const struct ctx_profile *p = column->selection->profile;
  for (uint32_t i = p->context_count; --i;) {
    uint64_t *above = &costs[p->contexts[i].parent];
    *above = ctx_combine(column->metric, *above, costs[i]);
  }
}

bool *ctx_recursive_contexts(struct ctx_arena *arena, const struct ctx_profile *p) {
  struct links {
    uint32_t unvisited_child, sibling;
  } *links = CTX_NEW(arena, struct links, p->context_count);
  for (uint32_t i = 1; i < p->context_count; i++) {
    links[i].sibling = links[p->contexts[i].parent].unvisited_child;
    links[p->contexts[i].parent].unvisited_child = i;
  }
  bool *recursive = CTX_NEW(arena, bool, p->context_count);
  uint32_t *on_path = CTX_NEW(arena, uint32_t, p->function_count);
  for (uint32_t at = 0; at || links->unvisited_child;) {
    uint32_t child = links[at].unvisited_child;
    if (child) {
      links[at].unvisited_child = links[child].sibling;
      recursive[child] = on_path[p->contexts[child].function]++;
      at = child;
    } else {
      on_path[p->contexts[at].function]--;
      at = p->contexts[at].parent;
    }
  }
  ctx_arena_release(arena, links, p->context_count, sizeof *links);
  return recursive;
}
