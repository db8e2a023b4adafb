/* table.c: for self costs a group combines its rows. For inclusive costs it combines the subtrees
 * of its outermost contexts, so a function that is on a path twice counts once. */
#include "common/report/table.h"

#include "common/report/unions.h"
#include "common/support/sort.h"

static uint32_t folded(const struct ctx_flat_table *table, uint32_t context) {
  const uint32_t *sites = table->selection->sites;
  return sites && (table->by == CTX_BY_LINE || table->by == CTX_BY_FILE) ? sites[context] : context;
}

/* A row reduced to what the table tells apart. */
static struct ctx_profile_row reduce(const struct ctx_flat_table *table, uint32_t index) {
  const struct ctx_selection *s = table->selection;
  struct ctx_profile_row row = s->analysis->rows[index];
  if (ctx_is_by_data(table->by))
    return (struct ctx_profile_row){.object = row.object};
  if (table->by != CTX_BY_CONTEXT || s->options->inclusive || s->options->earlier)
    return (struct ctx_profile_row){.context = folded(table, ctx_charged_context(s, index))};
  row.thread = 0;
  return row;
}

static bool group_matches(const void *self, uint32_t id, const void *key) {
  const struct ctx_flat_table *table = self;
  return ctx_same_table_key(ctx_flat_table_key_of(table, &table->groups[id - 1]),
                            *(const struct ctx_flat_table_key *)key);
}

/* By context, the first few groups of each context are chained, and only the rest are in the index:
 * rows come in about the order of their contexts, and an index is read at random. This returns the
 * link that has the key's group or would get it, or null if the index is to be asked. */
static inline uint32_t *find_link(const struct ctx_flat_table *table,
                                  const struct ctx_flat_table_key *key) {
  enum { LONGEST_CHAIN = 8 };
  if (!table->first_groups || key->words[0] >= table->selection->profile->context_count)
    return NULL;
  uint32_t *link = &table->first_groups[key->words[0]];
  for (int length = 0; length < LONGEST_CHAIN; length++, link = &table->next_groups[*link - 1]) {
    if (!*link || ctx_same_table_key(ctx_context_key(&table->groups[*link - 1]), *key))
      return link;
  }
  return NULL;
}

static inline uint32_t intern(struct ctx_flat_table *table, struct ctx_profile_row row) {
  struct ctx_flat_table_key key = ctx_flat_table_key_of(table, &row);
  uint32_t fresh = table->group_count + 1, *link = find_link(table, &key);
  if (link && !*link)
    *link = fresh;
  uint32_t id =
      link ? *link
           : ctx_index_intern(table->selection->arena, &table->index, ctx_flat_table_key_hash(&key),
                              group_matches, table, &key, fresh);
  if (id == fresh)
    table->groups[table->group_count++] = row;
  return id - 1;
}

uint32_t ctx_flat_table_find(const struct ctx_flat_table *table,
                             const struct ctx_flat_table_key *key) {
  const uint32_t *link = find_link(table, key);
  return (link ? *link
               : ctx_index_find(&table->index, ctx_flat_table_key_hash(key), group_matches, table,
                                key)) -
         1;
}

uint32_t ctx_flat_table_group_of(const struct ctx_flat_table *table, uint32_t row) {
  struct ctx_profile_row reduced = reduce(table, row);
  struct ctx_flat_table_key key = ctx_flat_table_key_of(table, &reduced);
  return ctx_flat_table_find(table, &key);
}

/* `nodes` has each row's group plus one, or 0. */
static void add_up_groups(const struct ctx_flat_table *table, const uint32_t *nodes,
                          uint64_t *values) {
  const struct ctx_selection *s = table->selection;
  for (uint32_t row = 0; row < s->analysis->row_count; row++)
    if (nodes[row])
      ctx_add_row(s, values + (size_t)(nodes[row] - 1) * s->analysis->metric_count, row);
  struct ctx_union_plan plan = {.node_of_row = nodes,
                                .node_count = table->group_count + 1,
                                .group_count = table->group_count};
  ctx_measure_unions(s, &plan, values);
}

/* `nodes` has room for a number for each row. */
static void gather_self(struct ctx_flat_table *table, uint32_t *nodes) {
  const struct ctx_selection *s = table->selection;
  for (uint32_t row = 0; row < s->analysis->row_count; row++)
    if (ctx_row_has_value(s, row, CTX_ROW_SEEN))
      nodes[row] = intern(table, reduce(table, row)) + 1;
  table->values =
      CTX_NEW_DENSE(s->arena, uint64_t, (size_t)table->group_count * s->analysis->metric_count);
  add_up_groups(table, nodes, table->values);
}

/* For each context, what its subtree has. */
struct subtrees {
  uint64_t *sums;
  uint32_t *sizes; /* The contexts that lead to a row. */
};

static struct subtrees add_up_subtrees(const struct ctx_selection *s, uint32_t *nodes) {
  const struct ctx_profile *p = s->profile;
  size_t width = s->analysis->metric_count;
  struct subtrees t = {CTX_NEW_DENSE(s->arena, uint64_t, width * p->context_count),
                       CTX_NEW(s->arena, uint32_t, p->context_count)};
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    if (!ctx_row_has_value(s, row, CTX_ROW_SEEN))
      continue;
    nodes[row] = ctx_charged_context(s, row);
    ctx_add_row(s, t.sums + nodes[row] * width, row);
    t.sizes[nodes[row]] = 1;
  }
  for (uint32_t i = p->context_count; --i;) {
    if (!t.sizes[i])
      continue;
    uint32_t parent = p->contexts[i].parent;
    ctx_add_values(s, t.sums + parent * width, t.sums + i * width);
    t.sizes[parent] += t.sizes[i] + !t.sizes[parent];
  }
  return t;
}

/* The root, and the contexts that lead to a row. Each subtree follows its context. */
static uint32_t *order_depth_first(const struct ctx_selection *s, const uint32_t *sizes) {
  const struct ctx_profile *p = s->profile;
  uint32_t *order = CTX_NEW(s->arena, uint32_t, sizes[0]);
  /* For each context, the last place given out in its subtree. */
  uint32_t *last = CTX_NEW_DENSE(s->arena, uint32_t, p->context_count);
  for (uint32_t i = 1; i < p->context_count; i++) {
    if (!sizes[i])
      continue;
    last[i] = last[p->contexts[i].parent] + 1;
    last[p->contexts[i].parent] += sizes[i];
    order[last[i]] = i;
  }
  ctx_arena_release(s->arena, last, p->context_count, sizeof *last);
  return order;
}

static void gather_inclusive(struct ctx_flat_table *table, uint32_t *nodes) {
  const struct ctx_selection *s = table->selection;
  const struct ctx_profile *p = s->profile;
  size_t width = s->analysis->metric_count;
  struct subtrees t = add_up_subtrees(s, nodes);
  uint32_t *order = order_depth_first(s, t.sizes);
  table->values = CTX_NEW(s->arena, uint64_t, t.sizes[0] * width);
  uint32_t *counted_to = CTX_NEW(s->arena, uint32_t, t.sizes[0]); /* For each group. */
  uint32_t *groups = CTX_NEW_DENSE(s->arena, uint32_t, p->context_count);
  uint32_t *above = CTX_NEW_DENSE(s->arena, uint32_t, p->context_count); /* Skips inner contexts. */
  bool *outermost = CTX_NEW(s->arena, bool, p->context_count);
  for (uint32_t at = 1; at < t.sizes[0]; at++) {
    uint32_t context = order[at], parent = p->contexts[context].parent;
    uint32_t group = intern(table, (struct ctx_profile_row){.context = folded(table, context)});
    groups[context] = group;
    above[context] = outermost[parent] ? parent : above[parent];
    if (at < counted_to[group])
      continue;
    outermost[context] = true;
    counted_to[group] = at + t.sizes[context];
    ctx_add_values(s, ctx_flat_table_values(table, group), t.sums + context * width);
  }
  ctx_arena_release(s->arena, t.sums, width * p->context_count, sizeof *t.sums);
  struct ctx_union_plan plan = {nodes,       above, groups, p->context_count, table->group_count,
                                CTX_ROW_SEEN};
  ctx_measure_unions(s, &plan, table->values);

  for (uint32_t row = 0; row < s->analysis->row_count; row++)
    nodes[row] = nodes[row] ? groups[nodes[row]] + 1 : 0;
  table->self = CTX_NEW(s->arena, uint64_t, width * table->group_count);
  add_up_groups(table, nodes, table->self);
  ctx_arena_release(s->arena, outermost, p->context_count, sizeof *outermost);
  ctx_arena_release(s->arena, order, t.sizes[0], sizeof *order);
  uint32_t *by_context[] = {t.sizes, groups, above};
  for (size_t i = 0; i < sizeof by_context / sizeof *by_context; i++)
    ctx_arena_release(s->arena, by_context[i], p->context_count, sizeof(uint32_t));
}

void ctx_flat_table_gather(struct ctx_flat_table *table, const struct ctx_selection *s,
                           enum ctx_report_by by) {
  *table =
      (struct ctx_flat_table){.selection = s, .by = by == CTX_BY_FINDING ? CTX_BY_CONTEXT : by};
  bool is_inclusive = s->options->inclusive && !ctx_is_by_data(by);
  /* Room that goes unused is never touched, and so costs nothing. */
  size_t most = is_inclusive ? s->profile->context_count : s->analysis->row_count;
  table->groups = CTX_NEW(s->arena, struct ctx_profile_row, most);
  if (table->by == CTX_BY_CONTEXT) {
    table->first_groups = CTX_NEW_DENSE(s->arena, uint32_t, s->profile->context_count);
    table->next_groups = CTX_NEW(s->arena, uint32_t, most);
  }
  uint32_t *nodes = CTX_NEW_DENSE(s->arena, uint32_t, s->analysis->row_count);
  if (is_inclusive)
    gather_inclusive(table, nodes);
  else
    gather_self(table, nodes);
  ctx_arena_release(s->arena, nodes, s->analysis->row_count, sizeof *nodes);
  for (uint32_t group = 0; group < table->group_count; group++)
    table->listed += ctx_worth_listing(s, ctx_flat_table_values(table, group));
}

int ctx_flat_table_compare(const void *a, const void *b, void *self) {
  const struct ctx_flat_table *table = self;
  const struct ctx_selection *s = table->selection;
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  const uint64_t *x = ctx_flat_table_values(table, i), *y = ctx_flat_table_values(table, j);
  int order = s->analysis->metrics[s->sort].combine == CTXSAN_RATIO
                  ? CTX_ORDER(ctx_real_value(s, y, s->sort), ctx_real_value(s, x, s->sort))
                  : CTX_ORDER(y[s->sort], x[s->sort]);
  for (uint32_t metric = 0; !order && metric < s->analysis->metric_count; metric++)
    if (!(s->analysis->metrics[metric].flags & CTX_METRIC_BASE))
      order = CTX_ORDER(y[metric], x[metric]);
  if (!order)
    order = CTX_ORDER(table->groups[i].context, table->groups[j].context);
  if (!order)
    order = CTX_ORDER(table->groups[i].earlier, table->groups[j].earlier);
  return order ? order : CTX_ORDER(i, j);
}

void ctx_flat_table_order(struct ctx_flat_table *table, uint32_t count, const bool *pinned) {
  const struct ctx_selection *s = table->selection;
  uint32_t *order = table->order = CTX_NEW(s->arena, uint32_t, table->listed), listed = 0;
  for (uint32_t group = 0; group < table->group_count; group++)
    if (ctx_worth_listing(s, ctx_flat_table_values(table, group)))
      order[listed++] = group;
  ctx_sort_first(order, listed, count, sizeof *order, ctx_flat_table_compare, table);
  table->ordered = count;
  for (uint32_t i = count; i < listed && pinned; i++)
    if (pinned[order[i]])
      order[table->ordered++] = order[i];
  ctx_sort(order + count, table->ordered - count, sizeof *order, ctx_flat_table_compare, table);
}

void ctx_flat_table_build(struct ctx_flat_table *table, const struct ctx_selection *s,
                          enum ctx_report_by by) {
  ctx_flat_table_gather(table, s, by);
  ctx_flat_table_order(table, table->listed, NULL);
}
