/* table.c: a group owns spans of a list of rows, and its values combine the rows in them.
 *
 * For self costs a span is one row. For inclusive costs the list is in depth-first order, so a
 * subtree is a span, and a group takes only its outermost contexts: a function that is on a path
 * twice counts once. */
#include "report/table.h"

#include "profile/metric.h"
#include "report/unions.h"
#include "support/sort.h"

#include <string.h>

struct key {
  uint32_t words[6];
};

struct span {
  uint32_t group, first, end;
};

struct grouping {
  struct ctx_table *table;
  struct ctx_arena *arena;
  uint32_t *rows, row_count;
  struct span *spans; /* Kept only if some metric is a union. */
  uint32_t span_count;
  bool has_unions;
};

/* A row reduced to what the table tells apart. */
static struct ctx_profile_row reduce(const struct ctx_table *table, struct ctx_profile_row row) {
  const struct ctx_report_options *options = table->selection->options;
  if (table->by == CTX_BY_OBJECT || table->by == CTX_BY_FIELD)
    return (struct ctx_profile_row){.object = row.object};
  if (table->by != CTX_BY_CONTEXT || options->inclusive || options->earlier)
    return (struct ctx_profile_row){.context = options->earlier && row.earlier ? row.earlier
                                                                               : row.context};
  row.thread = 0;
  return row;
}

static struct key key_of(const struct ctx_table *table, const struct ctx_profile_row *row) {
  const struct ctx_profile_context *c = &table->selection->profile->contexts[row->context];
  const struct ctx_profile_object *o = &table->selection->profile->objects[row->object];
  switch (table->by) {
  case CTX_BY_LINE:
    return (struct key){{c->file, c->line, c->file && c->line ? 0 : c->function}};
  case CTX_BY_FUNCTION:
    return (struct key){{c->function}};
  case CTX_BY_OBJECT:
  case CTX_BY_FIELD:
    return (struct key){{o->kind, o->name, o->allocated, table->by == CTX_BY_FIELD ? o->field : 0}};
  default:
    return (struct key){{row->context, row->earlier, row->object, row->scope, row->flags}};
  }
}

static bool group_matches(const void *table, uint32_t id, const void *key) {
  struct key known = key_of(table, &((const struct ctx_table *)table)->groups[id - 1]);
  return !memcmp(&known, key, sizeof known);
}

static uint32_t intern(struct ctx_table *table, struct ctx_profile_row row) {
  struct ctx_arena *arena = table->selection->arena;
  struct key key = key_of(table, &row);
  uint32_t id = ctx_index_intern(arena, &table->index, ctx_hash_bytes(&key, sizeof key),
                                 group_matches, table, &key, table->group_count + 1);
  if (id > table->group_count) {
    table->values = ctx_arena_grow(arena, table->values, table->group_count,
                                   table->selection->analysis->metric_count * sizeof(uint64_t));
    *CTX_PUSH(arena, table->groups, table->group_count) = row;
  }
  return id - 1;
}

uint32_t ctx_table_group_of(struct ctx_table *table, uint32_t row) {
  return intern(table, reduce(table, table->selection->analysis->rows[row]));
}

static uint32_t charged_context(const struct ctx_table *table, uint32_t row) {
  return reduce(table, table->selection->analysis->rows[row]).context;
}

static void select_rows(struct grouping *g) {
  const struct ctx_selection *s = g->table->selection;
  g->rows = CTX_NEW(g->arena, uint32_t, s->analysis->row_count);
  for (uint32_t row = 0; row < s->analysis->row_count; row++) {
    uint32_t metric = 0;
    while (metric < s->analysis->metric_count && !ctx_selected_value(s, row, metric))
      metric++;
    if (metric < s->analysis->metric_count)
      g->rows[g->row_count++] = row;
  }
}

static void add_row(const struct ctx_selection *s, uint64_t *sums, uint32_t row) {
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    sums[i] = ctx_combine(&s->analysis->metrics[i], sums[i], ctx_selected_value(s, row, i));
}

static void add_sums(const struct ctx_profile_analysis *a, uint64_t *sums, const uint64_t *added) {
  for (uint32_t i = 0; i < a->metric_count; i++)
    sums[i] = ctx_combine(&a->metrics[i], sums[i], added[i]);
}

static void add_span(struct grouping *g, struct span span) {
  if (g->has_unions)
    *CTX_PUSH(g->arena, g->spans, g->span_count) = span;
}

static void group_self(struct grouping *g) {
  for (uint32_t i = 0; i < g->row_count; i++) {
    uint32_t group = ctx_table_group_of(g->table, g->rows[i]);
    add_row(g->table->selection, ctx_table_values(g->table, group), g->rows[i]);
    add_span(g, (struct span){group, i, i + 1});
  }
}

/* A context's subtree owns rows first to first + count of the depth-first list. */
struct subtree {
  uint32_t first, count, filled;
};

static struct subtree *order_depth_first(struct grouping *g) {
  const struct ctx_profile *p = g->table->selection->profile;
  struct subtree *subtrees = CTX_NEW(g->arena, struct subtree, p->context_count);
  for (uint32_t i = 0; i < g->row_count; i++)
    subtrees[charged_context(g->table, g->rows[i])].count++;
  for (uint32_t i = p->context_count; --i;)
    subtrees[p->contexts[i].parent].count += subtrees[i].count;
  for (uint32_t i = 1; i < p->context_count; i++) {
    struct subtree *parent = &subtrees[p->contexts[i].parent];
    subtrees[i].first = parent->first + parent->filled;
    parent->filled += subtrees[i].count;
  }
  uint32_t *ordered = CTX_NEW(g->arena, uint32_t, g->row_count);
  for (uint32_t i = 0; i < g->row_count; i++) {
    struct subtree *owner = &subtrees[charged_context(g->table, g->rows[i])];
    ordered[owner->first + owner->filled++] = g->rows[i];
  }
  g->rows = ordered;
  return subtrees;
}

static int outermost_first(const void *a, const void *b, void *context) {
  const struct subtree *subtrees = context;
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  int order = CTX_ORDER(subtrees[i].first, subtrees[j].first);
  return order ? order : CTX_ORDER(i, j);
}

static void group_inclusive(struct grouping *g) {
  const struct ctx_selection *s = g->table->selection;
  uint32_t context_count = s->profile->context_count, count = 0;
  size_t width = s->analysis->metric_count;
  struct subtree *subtrees = order_depth_first(g);

  uint64_t *sums = CTX_NEW(g->arena, uint64_t, context_count *width);
  for (uint32_t i = 0; i < g->row_count; i++) {
    uint32_t context = charged_context(g->table, g->rows[i]);
    add_row(s, sums + context * width, g->rows[i]);
  }
  uint32_t *contexts = CTX_NEW(g->arena, uint32_t, context_count);
  for (uint32_t i = context_count; --i;) {
    if (!subtrees[i].count)
      continue;
    add_sums(s->analysis, sums + s->profile->contexts[i].parent * width, sums + i * width);
    contexts[count++] = i;
  }
  ctx_sort(contexts, count, sizeof *contexts, outermost_first, subtrees);

  uint32_t *counted_to = CTX_NEW(g->arena, uint32_t, count); /* For each group. */
  for (uint32_t i = 0; i < count; i++) {
    struct subtree subtree = subtrees[contexts[i]];
    uint32_t group = intern(g->table, (struct ctx_profile_row){.context = contexts[i]});
    if (subtree.first < counted_to[group])
      continue;
    counted_to[group] = subtree.first + subtree.count;
    add_sums(s->analysis, ctx_table_values(g->table, group), sums + contexts[i] * width);
    add_span(g, (struct span){group, subtree.first, counted_to[group]});
  }
  ctx_arena_release(g->arena, sums, context_count * width, sizeof *sums);
  ctx_arena_release(g->arena, subtrees, context_count, sizeof *subtrees);
}

static int by_group(const void *a, const void *b, void *unused) {
  (void)unused;
  return CTX_ORDER(((const struct span *)a)->group, ((const struct span *)b)->group);
}

/* Replaces the sums of set indexes, which mean nothing. */
static void measure_unions(struct grouping *g, uint32_t metric) {
  const struct ctx_selection *s = g->table->selection;
  struct ctx_union sets = {.arena = g->arena, .profile = s->profile};
  for (uint32_t i = 0; i < g->span_count; i++) {
    struct span span = g->spans[i];
    for (uint32_t at = span.first; at < span.end; at++)
      ctx_union_add(&sets, ctx_selected_value(s, g->rows[at], metric));
    if (i + 1 == g->span_count || g->spans[i + 1].group != span.group)
      ctx_table_values(g->table, span.group)[metric] = ctx_union_take(&sets);
  }
}

static int largest_first(const void *a, const void *b, void *context) {
  const struct ctx_table *table = context;
  const struct ctx_selection *s = table->selection;
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  const uint64_t *x = ctx_table_values(table, i), *y = ctx_table_values(table, j);
  int order = s->analysis->metrics[s->rank].combine == CTXSAN_RATIO
                  ? CTX_ORDER(ctx_real_value(s, y, s->rank), ctx_real_value(s, x, s->rank))
                  : CTX_ORDER(y[s->rank], x[s->rank]);
  for (uint32_t metric = 0; !order && metric < s->analysis->metric_count; metric++)
    if (!(s->analysis->metrics[metric].flags & CTX_METRIC_BASE))
      order = CTX_ORDER(y[metric], x[metric]);
  if (!order)
    order = CTX_ORDER(table->groups[i].context, table->groups[j].context);
  if (!order)
    order = CTX_ORDER(table->groups[i].earlier, table->groups[j].earlier);
  return order ? order : CTX_ORDER(i, j);
}

void ctx_table_build(struct ctx_table *table, const struct ctx_selection *s,
                     enum ctx_report_by by) {
  *table = (struct ctx_table){.selection = s, .by = by == CTX_BY_FINDING ? CTX_BY_CONTEXT : by};
  struct grouping g = {.table = table, .arena = s->arena};
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    g.has_unions |= s->analysis->metrics[i].combine == CTXSAN_UNION;
  select_rows(&g);
  if (s->options->inclusive && by != CTX_BY_OBJECT && by != CTX_BY_FIELD)
    group_inclusive(&g);
  else
    group_self(&g);

  ctx_sort(g.spans, g.span_count, sizeof *g.spans, by_group, NULL);
  for (uint32_t i = 0; i < s->analysis->metric_count; i++)
    if (s->analysis->metrics[i].combine == CTXSAN_UNION)
      measure_unions(&g, i);

  table->order = CTX_NEW(s->arena, uint32_t, table->group_count);
  for (uint32_t group = 0; group < table->group_count; group++)
    if (ctx_worth_listing(s, ctx_table_values(table, group)))
      table->order[table->listed++] = group;
  ctx_sort(table->order, table->listed, sizeof *table->order, largest_first, table);
}
