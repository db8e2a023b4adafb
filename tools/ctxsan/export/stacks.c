#include "ctxsan/export/stacks.h"

struct search {
  const struct ctx_profile_context *contexts;
  struct ctx_stack wanted;
  bool lines;
};

static bool node_matches(const void *nodes, uint32_t id, const void *key) {
  const struct search *search = key;
  const struct ctx_stack *node = (const struct ctx_stack *)nodes + id;
  const struct ctx_profile_context *a = &search->contexts[node->context];
  const struct ctx_profile_context *b = &search->contexts[search->wanted.context];
  return node->parent == search->wanted.parent && a->function == b->function &&
         (!search->lines || (a->file == b->file && a->line == b->line));
}

struct ctx_stacks ctx_stacks_of(struct ctx_arena *arena, const struct ctx_profile *p, bool lines) {
  struct ctx_stacks stacks = {.nodes = CTX_NEW(arena, struct ctx_stack, p->context_count),
                              .count = 1,
                              .node_of = CTX_NEW(arena, uint32_t, p->context_count)};
  struct ctx_index index = {0};
  for (uint32_t i = 1; i < p->context_count; i++) {
    const struct ctx_profile_context *c = &p->contexts[i];
    struct search search = {p->contexts, {stacks.node_of[c->parent], i}, lines};
    uint64_t hash =
        ctx_hash(ctx_hash(0, ctx_pair(search.wanted.parent, c->function)), lines ? c->line : 0);
    stacks.node_of[i] =
        ctx_index_intern(arena, &index, hash, node_matches, stacks.nodes, &search, stacks.count);
    if (stacks.node_of[i] == stacks.count)
      stacks.nodes[stacks.count++] = search.wanted;
  }
  ctx_index_free(arena, &index);
  return stacks;
}
