/* table_tree.c: a call tree as a table.
 *
 * No node outweighs its parent, so the heaviest nodes make a tree. From the bottom up, a whole tree
 * would have a node for each frame of each path, so it grows a level at a time, and only under
 * nodes that are still among the heaviest. */
#include "lib/profile/table_tree.h"

#include "common/report/unions.h"
#include "common/support/sort.h"

/* Here a node is a group plus one, and 0 is the root. */
struct node {
  uint32_t parent, context;
  uint32_t depth;          /* 1 at the top. */
  uint32_t child, sibling; /* A chain of the first few children. The others are in the index. */
  uint32_t hash;           /* Of its key. */
};

struct grower {
  struct ctx_flat_table *table;
  const struct ctx_selection *selection;
  struct ctx_arena *arena;
  uint32_t *nodes_of_rows;
  struct node *nodes;
  uint32_t weight; /* The metric that prunes. */
  uint32_t most, deepest;
  uint32_t *kept, kept_count; /* Groups. */
  struct ctx_index index;
};

struct search {
  uint32_t parent;
  struct ctx_flat_table_key key;
};

static uint32_t shown_frame(const struct grower *g, uint32_t context) {
  return g->selection->sites ? g->selection->sites[context] : context;
}

static inline struct ctx_flat_table_key key_at(const struct ctx_flat_table *table,
                                               uint32_t context) {
  return ctx_flat_table_key_of(table, &(struct ctx_profile_row){.context = context});
}

static bool node_matches(const void *grower, uint32_t node, const void *key) {
  const struct grower *g = grower;
  const struct search *search = key;
  return g->nodes[node].parent == search->parent &&
         ctx_same_table_key(key_at(g->table, g->nodes[node].context), search->key);
}

static void add_node(struct grower *g, uint32_t parent, uint32_t context, uint32_t hash) {
  struct ctx_flat_table *table = g->table;
  uint32_t group = table->group_count;
  g->nodes = ctx_arena_grow(g->arena, g->nodes, group + 1, sizeof *g->nodes);
  g->nodes[group + 1] = (struct node){
      .parent = parent, .context = context, .depth = g->nodes[parent].depth + 1, .hash = hash};
  table->parents = ctx_arena_grow(g->arena, table->parents, group, sizeof *table->parents);
  table->parents[group] = parent - 1;
  CTX_PUSH(g->arena, table->groups, table->group_count)->context = context;
}

/* A chain is read near where its parent is, and an index at random. */
static uint32_t child_of(struct grower *g, uint32_t parent, uint32_t context) {
  enum { LONGEST_CHAIN = 16 };
  struct search search = {parent, key_at(g->table, context)};
  uint32_t hash = (uint32_t)ctx_flat_table_key_hash(&search.key), fresh = g->table->group_count + 1;
  uint32_t *link = &g->nodes[parent].child, length = 0;
  for (; *link; link = &g->nodes[*link].sibling, length++)
    if (g->nodes[*link].hash == hash && node_matches(g, *link, &search))
      return *link;
  uint32_t node = length < LONGEST_CHAIN
                      ? (*link = fresh)
                      : ctx_index_intern(g->arena, &g->index, ctx_pair(parent, hash), node_matches,
                                         g, &search, fresh);
  if (node == fresh)
    add_node(g, parent, context, hash);
  return node;
}

static bool is_alike(const struct ctx_flat_table *table, uint32_t context, uint32_t other) {
  return ctx_same_table_key(key_at(table, context), key_at(table, other));
}

/* A call within one file or module is no step in a tree of those. */
static bool is_step(const struct ctx_flat_table *table, uint32_t from, uint32_t to) {
  return !from || !to || (table->by != CTX_BY_FILE && table->by != CTX_BY_MODULE) ||
         !is_alike(table, from, to);
}

/* For the groups from `first` on, whose nodes the rows then count from 1. */
static void measure_unions(const struct grower *g, uint32_t first, const uint32_t *parents,
                           uint64_t *values) {
  const struct ctx_profile_analysis *a = g->selection->analysis;
  uint32_t count = g->table->group_count - first;
  struct ctx_union_plan plan = {g->nodes_of_rows, parents, NULL, count + 1, count, CTX_ROW_SEEN};
  if (count)
    ctx_measure_unions(g->selection, &plan, values + (size_t)first * a->metric_count);
}

static int heaviest_first(const void *a, const void *b, void *grower) {
  const struct grower *g = grower;
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  int order = CTX_ORDER(ctx_flat_table_values(g->table, j)[g->weight],
                        ctx_flat_table_values(g->table, i)[g->weight]);
  return order ? order
               : CTX_ORDER(ctx_pair(g->nodes[i + 1].depth, i), ctx_pair(g->nodes[j + 1].depth, j));
}

/* Lets the groups from `first` on compete with those kept so far. */
static void prune(struct grower *g, uint32_t first) {
  struct ctx_flat_table *table = g->table;
  for (uint32_t group = first; group < table->group_count; group++)
    if (g->nodes[group + 1].depth <= g->deepest &&
        ctx_worth_listing(g->selection, ctx_flat_table_values(table, group))) {
      *CTX_PUSH(g->arena, g->kept, g->kept_count) = group;
      table->listed++;
    }
  if (g->kept_count <= g->most)
    return;
  ctx_sort_first(g->kept, g->kept_count, g->most, sizeof *g->kept, heaviest_first, g);
  g->kept_count = g->most;
}

static void grow_down(struct grower *g) {
  const struct ctx_selection *s = g->selection;
  const struct ctx_profile *p = s->profile;
  struct ctx_flat_table *table = g->table;
  uint32_t *nodes = CTX_NEW_DENSE(g->arena, uint32_t, p->context_count);
  for (uint32_t i = 1; i < p->context_count; i++) {
    uint32_t parent = p->contexts[i].parent;
    if (shown_frame(g, i) != i || !is_step(table, shown_frame(g, parent), i))
      nodes[i] = nodes[parent];
    else if (i > 1 && parent == p->contexts[i - 1].parent && shown_frame(g, i - 1) == i - 1 &&
             is_alike(table, i - 1, i))
      nodes[i] = nodes[i - 1]; /* The sites of a call tend to come together. */
    else
      nodes[i] = child_of(g, nodes[parent], i);
  }
  ctx_index_free(g->arena, &g->index);
  table->values =
      CTX_NEW_DENSE(g->arena, uint64_t, (size_t)s->analysis->metric_count * table->group_count);
  table->self =
      CTX_NEW_DENSE(g->arena, uint64_t, (size_t)s->analysis->metric_count * table->group_count);
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    uint32_t node = g->nodes_of_rows[row] = nodes[ctx_charged_context(s, row)];
    if (node)
      ctx_add_row(s, ctx_flat_table_self(table, node - 1), row);
  }
  for (uint32_t group = table->group_count; group--;) {
    ctx_add_values(s, ctx_flat_table_values(table, group), ctx_flat_table_self(table, group));
    if (table->parents[group] != CTX_NO_GROUP)
      ctx_add_values(s, ctx_flat_table_values(table, table->parents[group]),
                     ctx_flat_table_values(table, group));
    nodes[group + 1] = table->parents[group] + 1;
  }
  measure_unions(g, 0, NULL, table->self);
  measure_unions(g, 0, nodes, table->values);
  ctx_arena_release(g->arena, nodes, p->context_count, sizeof *nodes);
  prune(g, 0);
}

/* A row on its way up its path. */
struct climber {
  uint32_t row, frame, node;
};

/* Moves those that are at a kept node of the last level to their callers, and drops the rest. */
static uint32_t climb(struct grower *g, uint32_t first, struct climber *climbers, uint32_t count) {
  const struct ctx_profile_context *contexts = g->selection->profile->contexts;
  uint32_t level_size = g->table->group_count - first, left = 0;
  bool *is_kept = CTX_NEW(g->arena, bool, level_size);
  for (uint32_t i = 0; i < g->kept_count; i++)
    if (g->kept[i] >= first)
      is_kept[g->kept[i] - first] = true;
  for (uint32_t i = 0; i < count; i++) {
    struct climber c = climbers[i];
    g->nodes_of_rows[c.row] = 0;
    if (!is_kept[c.node - 1 - first])
      continue;
    do
      c.frame = shown_frame(g, contexts[c.frame].parent);
    while (!is_step(g->table, climbers[i].frame, c.frame));
    if (c.frame)
      climbers[left++] = c;
  }
  ctx_arena_release(g->arena, is_kept, level_size, sizeof *is_kept);
  return left;
}

static void grow_up(struct grower *g) {
  const struct ctx_selection *s = g->selection;
  struct climber *climbers = CTX_NEW_DENSE(g->arena, struct climber, s->analysis->row_count);
  uint32_t count = 0;
  for (uint32_t row = 0; row < s->analysis->row_count; row++)
    if (ctx_row_has_value(s, row, CTX_ROW_SEEN))
      climbers[count++] = (struct climber){row, shown_frame(g, ctx_charged_context(s, row)), 0};
  for (uint32_t depth = 0; count && depth < g->deepest; depth++) {
    uint32_t first = g->table->group_count;
    for (struct climber *c = climbers; c < climbers + count; c++) {
      uint32_t known = g->table->group_count;
      c->node = child_of(g, c->node, c->frame);
      if (c->node > known)
        g->table->values = ctx_arena_grow(g->arena, g->table->values, known,
                                          s->analysis->metric_count * sizeof(uint64_t));
      g->nodes_of_rows[c->row] = c->node - first;
      ctx_add_row(s, ctx_flat_table_values(g->table, c->node - 1), c->row);
    }
    ctx_index_free(g->arena, &g->index);
    measure_unions(g, first, NULL, g->table->values);
    prune(g, first);
    count = climb(g, first, climbers, count);
  }
}

/* Each node is followed by its subtrees, largest first. */
static void order_depth_first(struct grower *g) {
  struct ctx_flat_table *table = g->table;
  ctx_sort(g->kept, g->kept_count, sizeof *g->kept, ctx_flat_table_compare, table);
  struct links {
    uint32_t child, sibling;
  } *links = CTX_NEW(g->arena, struct links, table->group_count + 1);
  for (uint32_t i = g->kept_count; i--;) {
    uint32_t node = g->kept[i] + 1, parent = table->parents[g->kept[i]] + 1;
    links[node].sibling = links[parent].child;
    links[parent].child = node;
  }
  table->order = g->kept;
  for (uint32_t node = g->kept ? links->child : 0; node;) {
    table->order[table->ordered++] = node - 1;
    if (links[node].child) {
      node = links[node].child;
      continue;
    }
    while (node && !links[node].sibling)
      node = table->parents[node - 1] + 1;
    node = links[node].sibling;
  }
}

void ctx_flat_table_build_tree(struct ctx_flat_table *table, const struct ctx_selection *s,
                               enum ctx_report_by by) {
  *table =
      (struct ctx_flat_table){.selection = s, .by = by == CTX_BY_FINDING ? CTX_BY_FUNCTION : by};
  const struct ctx_profile_metric *sort = &s->analysis->metrics[s->sort];
  struct grower g = {.table = table,
                     .selection = s,
                     .arena = s->arena,
                     .nodes = ctx_arena_grow(s->arena, NULL, 0, sizeof(struct node)),
                     .nodes_of_rows = CTX_NEW_DENSE(s->arena, uint32_t, s->analysis->row_count),
                     .weight = sort->combine == CTXSAN_RATIO ? sort->numerator : s->sort,
                     .most = ctx_shown_count(s->options, UINT32_MAX, CTX_DEFAULT_NODES),
                     .deepest = s->options->depth ? s->options->depth : UINT32_MAX};
  if (s->options->tree == CTX_TREE_TOP_DOWN)
    grow_down(&g);
  else
    grow_up(&g);
  ctx_arena_release_grown(g.nodes);
  ctx_arena_release(s->arena, g.nodes_of_rows, s->analysis->row_count, sizeof *g.nodes_of_rows);
  order_depth_first(&g);
}
