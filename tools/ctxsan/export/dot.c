/* dot.c: the tree of call paths, or the call graph, for Graphviz. Graphviz adds nothing up, so
 * unions and maxima are shown as they are. */
#include "common/profile/metric.h"
#include "common/report/printer.h"
#include "common/report/table.h"
#include "common/report/unions.h"
#include "common/support/escape.h"
#include "common/support/sort.h"
#include "ctxsan/export/costs.h"
#include "ctxsan/export/stacks.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_NODES = 40, LONGEST_LINE = 200 };

/* Sorts contexts into nodes, or into edges. Group 0 is not drawn. */
struct grouping {
  uint32_t *of; /* For each context. */
  uint32_t count;
};

struct drawing {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  const struct ctx_export *export;
  struct ctx_out *out;
  struct ctx_printer printer;
  struct ctx_column column;
  const bool *recursive; /* Null in a tree, where no node is twice on a path. */
  struct grouping nodes;
  uint64_t *self, *inclusive, total;
  bool *shown;
};

static void unite(const struct drawing *d, struct grouping groups, bool inclusive,
                  uint64_t *values) {
  const struct ctx_selection *s = d->column.selection;
  uint32_t *contexts = CTX_NEW(d->arena, uint32_t, s->analysis->row_count);
  for (uint32_t row = 0; row < s->analysis->row_count; row++)
    contexts[row] = ctx_charge_of(s, row).context;
  uint32_t count = d->profile->context_count;
  uint32_t *parents = inclusive ? CTX_NEW(d->arena, uint32_t, count) : NULL;
  for (uint32_t i = 0; i < count && parents; i++)
    parents[i] = d->profile->contexts[i].parent;
  struct ctx_union_plan plan = {contexts, parents, groups.of, count, groups.count, CTX_ROW_SEEN};
  ctx_measure_union(s, d->column.index, &plan, values, 1);
}

static uint64_t *measure(const struct drawing *d, struct grouping groups, bool inclusive) {
  uint64_t *values = CTX_NEW(d->arena, uint64_t, groups.count);
  if (d->column.metric->combine == CTXSAN_UNION) {
    unite(d, groups, inclusive, values);
    return values;
  }
  uint64_t *costs = CTX_NEW(d->arena, uint64_t, d->profile->context_count);
  ctx_self_costs(&d->column, costs);
  if (inclusive)
    ctx_include_callees(&d->column, costs);
  for (uint32_t i = 1; i < d->profile->context_count; i++)
    if (!inclusive || !d->recursive || !d->recursive[i])
      values[groups.of[i]] = ctx_combine(d->column.metric, values[groups.of[i]], costs[i]);
  ctx_arena_release(d->arena, costs, d->profile->context_count, sizeof *costs);
  return values;
}

static struct grouping by_function(const struct drawing *d) {
  struct grouping nodes = {CTX_NEW(d->arena, uint32_t, d->profile->context_count),
                           d->profile->function_count + 1};
  for (uint32_t i = 1; i < d->profile->context_count; i++)
    nodes.of[i] = d->profile->contexts[i].function + 1;
  return nodes;
}

/* In a tree, this order puts every node after its parent, so what is kept stays connected. */
static int costliest_first(const void *a, const void *b, void *costs) {
  uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  int order = CTX_ORDER(((uint64_t *)costs)[j], ((uint64_t *)costs)[i]);
  return order ? order : CTX_ORDER(i, j);
}

/* Graphviz gives meanings to backslashes and to entities, and limits the length of a string. */
static void put_line(const struct drawing *d, const char *text) {
  size_t length = strnlen(text, LONGEST_LINE);
  const char *cut =
      ctx_arena_format(d->arena, "%.*s%s", (int)length, text, text[length] ? "..." : "");
  for (text = ctx_printable(d->arena, cut); *text; text++) {
    if (*text == '&')
      ctx_out_string(d->out, "&amp;");
    else
      ctx_out_format(d->out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
  }
  ctx_out_string(d->out, "\\n");
}

static const char *cost_text(const struct drawing *d, uint64_t cost) {
  return ctx_arena_format(d->arena, "%s (%s)",
                          ctx_amount(d->column.selection, d->column.index, cost),
                          ctx_percent(d->arena, ctx_share(cost, d->total)));
}

/* Returns whether to draw each node, and gives the graph a title that says what was left out. */
static bool *prune(const struct drawing *d) {
  uint32_t *order = CTX_NEW(d->arena, uint32_t, d->nodes.count), count = 0;
  for (uint32_t i = 1; i < d->nodes.count; i++)
    if (d->inclusive[i])
      order[count++] = i;
  ctx_sort(order, count, sizeof *order, costliest_first, d->inclusive);
  uint32_t kept = ctx_shown_count(d->export->view.options, count, DEFAULT_NODES);
  bool *shown = CTX_NEW(d->arena, bool, d->nodes.count);
  for (uint32_t i = 0; i < kept; i++)
    shown[order[i]] = true;

  ctx_out_string(d->out, "  label=\"");
  put_line(d, ctx_command_line(d->arena, d->profile));
  put_line(d, ctx_arena_format(d->arena, "%s %s: %s", d->column.selection->name, d->column.name,
                               ctx_amount(d->column.selection, d->column.index, d->total)));
  if (kept < count)
    put_line(d, ctx_arena_format(
                    d->arena,
                    "Pruned to %'u of %'u %s; each of the rest has at most %s. --top=N keeps more.",
                    kept, count, d->recursive ? "functions" : "paths",
                    cost_text(d, d->inclusive[order[kept]])));
  ctx_out_string(d->out, "\";\n");
  return shown;
}

static void put_node(struct drawing *d, uint32_t node, uint32_t context) {
  const struct ctx_profile_context *c = &d->profile->contexts[context];
  const struct ctx_profile_function *f = &d->profile->functions[c->function];
  ctx_out_format(d->out, "  n%u [label=\"", node);
  put_line(d, ctx_function_name(&d->printer, context));
  if (d->export->lines && !d->recursive)
    put_line(d, ctx_short_place(&d->printer, context));
  if (d->self[node])
    put_line(d, ctx_arena_format(d->arena, "self %s", cost_text(d, d->self[node])));
  if (d->self[node] != d->inclusive[node])
    put_line(d, ctx_arena_format(d->arena, "total %s", cost_text(d, d->inclusive[node])));
  ctx_out_string(d->out, "\", tooltip=\"");
  put_line(d, ctx_frame_name(d->profile, context));
  if (f->file)
    put_line(d, ctx_arena_format(d->arena, "%s:%u", d->profile->strings[f->file], f->line));
  double heat = sqrt(ctx_share(d->self[node], d->total));
  ctx_out_format(d->out, "\", fillcolor=\"0.04 %.2f 1\", fontsize=%.0f];\n", 0.8 * heat,
                 11 + 9 * heat);
}

static void put_nodes(struct drawing *d) {
  bool *drawn = CTX_NEW(d->arena, bool, d->nodes.count);
  for (uint32_t i = 1; i < d->profile->context_count; i++) {
    uint32_t node = d->nodes.of[i];
    if (d->shown[node] && !drawn[node])
      put_node(d, node, i);
    drawn[node] = true;
  }
}

static void put_edges(const struct drawing *d) {
  struct ctx_map ends = {0};
  struct grouping edges = {CTX_NEW(d->arena, uint32_t, d->profile->context_count), 1};
  for (uint32_t i = 1; i < d->profile->context_count; i++) {
    uint32_t from = d->nodes.of[d->profile->contexts[i].parent], to = d->nodes.of[i];
    if (!d->shown[from] || !d->shown[to])
      continue;
    uint64_t *edge = ctx_map_at(d->arena, &ends, ctx_pair(from, to));
    if (!*edge)
      *edge = edges.count++;
    edges.of[i] = (uint32_t)*edge;
  }
  const uint64_t *costs = measure(d, edges, true);
  for (uint32_t i = 0; i < ends.count; i++) {
    uint64_t cost = costs[i + 1], key = ends.entries[i].key;
    double share = ctx_share(cost, d->total);
    if (!cost)
      continue;
    ctx_out_format(d->out, "  n%u -> n%u [penwidth=%.1f", (uint32_t)(key >> 32), (uint32_t)key,
                   1 + 4 * share);
    if (d->recursive) /* In a tree, the node says the same. */
      ctx_out_format(d->out, ", label=\" %s\"", ctx_percent(d->arena, share));
    ctx_out_string(d->out, "];\n");
  }
}

void ctx_export_dot(struct ctx_export *e) {
  struct ctx_view *v = &e->view;
  struct drawing d = {.arena = v->arena,
                      .profile = v->profile,
                      .export = e,
                      .out = v->out,
                      .column = ctx_main_column(e, v->selections)};
  ctx_printer_init(&d.printer, v);
  if (e->graph == CTX_GRAPH_CALLS) {
    d.recursive = ctx_recursive_contexts(v->arena, v->profile);
    d.nodes = by_function(&d);
  } else {
    struct ctx_stacks stacks = ctx_stacks_of(v->arena, v->profile, e->lines);
    d.nodes = (struct grouping){stacks.node_of, stacks.count};
  }
  d.total = v->selections->totals[d.column.index];
  d.self = measure(&d, d.nodes, false);
  d.inclusive = measure(&d, d.nodes, true);

  ctx_out_string(d.out, "digraph ctxsan {\n"
                        "  graph [fontname=Helvetica, labelloc=t, ranksep=0.25, nodesep=0.2];\n"
                        "  node [fontname=Helvetica, shape=box, style=\"filled,rounded\"];\n"
                        "  edge [fontname=Helvetica, fontsize=10, color=gray40, arrowsize=0.6];\n");
  d.shown = prune(&d);
  put_nodes(&d);
  put_edges(&d);
  ctx_out_string(d.out, "}\n");
}
