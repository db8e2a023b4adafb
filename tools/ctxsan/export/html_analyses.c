/* html_analyses.c: each analysis's tables. A table is written from its weightiest row
 * down, until its part of the page is full. */
#include "common/profile/metric.h"
#include "common/report/evidence.h"
#include "common/report/table.h"
#include "common/support/sort.h"
#include "ctxsan/export/html_groups.h"
#include "ctxsan/export/html_page.h"

enum { BUDGET = 5500 * 1000, MOST_PATHS = 1000 };

#define BASE_WEIGHT 0.1 /* Bytes that are merely stored matter less than bytes that are wasted. */

struct writer {
  struct ctx_html_page *page;
  struct ctx_html_grouping groupings[CTX_HTML_GROUPINGS];
  uint32_t *owners; /* For each group by line: how many functions it serves. */

  /* For the table at hand. */
  uint64_t end, most_rows; /* It is full at this size of the page, or with this many rows. */
  struct ctx_arena scratch;
  struct ctx_selection selection;
  struct ctx_report_options options;
};

struct entry {
  double weight;
  uint32_t id;
  const uint64_t *values, *self;
};

/* The largest share of any total. It never grows from a caller to its callee. */
static double weigh(const struct ctx_selection *s, const uint64_t *values) {
  double most = 0;
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    double share = ctx_share(values[i], s->totals[i]);
    share *= s->analysis->metrics[i].flags & CTX_METRIC_BASE ? BASE_WEIGHT : 1;
    most = share > most ? share : most;
  }
  return most;
}

static int weightiest_first(const void *a, const void *b, void *unused) {
  (void)unused;
  const struct entry *x = a, *y = b;
  int order = CTX_ORDER(y->weight, x->weight);
  return order ? order : CTX_ORDER(x->id, y->id);
}

/* Returns how many have any weight. They come first. */
static uint32_t rank(struct writer *w, struct entry *entries, uint32_t count) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    entries[i].weight = entries[i].values ? weigh(&w->selection, entries[i].values) : 0;
    if (entries[i].weight > 0)
      entries[kept++] = entries[i];
  }
  ctx_sort(entries, kept, sizeof *entries, weightiest_first, NULL);
  ctx_json(w->page->json, "{count:%u rows:[", kept);
  return kept;
}

/* Begins row `i`, or ends the table. */
static bool next_row(struct writer *w, const struct entry *entries, uint32_t i, uint32_t count) {
  if (i < count && i < w->most_rows && ctx_html_size(w->page) < w->end)
    return true;
  ctx_json(w->page->json, "] largestPruned:%.9f}", i < count ? entries[i].weight : 0);
  return false;
}

static struct entry *measure_groups(struct writer *w, const struct ctx_html_grouping *grouping,
                                    bool with_self) {
  w->selection.profile = &grouping->profile;
  w->options.earlier = ctx_html_charges_earlier(w->page, &w->selection);
  w->options.inclusive = true;
  struct ctx_flat_table table;
  ctx_flat_table_gather(&table, &w->selection, CTX_BY_LINE);
  struct entry *entries = CTX_NEW(&w->scratch, struct entry, grouping->count);
  for (uint32_t i = 0; i < table.group_count; i++) {
    uint32_t id = ctx_html_group_of(grouping, table.groups[i].context);
    entries[id] = (struct entry){.id = id,
                                 .values = ctx_flat_table_values(&table, i),
                                 .self = with_self ? ctx_flat_table_self(&table, i) : NULL};
  }
  return entries;
}

static uint32_t *owners_of(const struct writer *w, uint32_t context) {
  return &w->owners[ctx_html_group_of(&w->groupings[CTX_HTML_BY_LINE], context)];
}

static void put_groups(struct writer *w, int by) {
  struct ctx_html_page *page = w->page;
  const struct ctx_html_grouping *grouping = &w->groupings[by];
  const struct ctx_profile_context *contexts = page->view.profile->contexts;
  struct entry *entries = measure_groups(w, grouping, by != CTX_HTML_BY_CALL);
  uint32_t *positions = CTX_NEW(&w->scratch, uint32_t, grouping->count);
  bool is_line = by == CTX_HTML_BY_LINE || by == CTX_HTML_BY_OWN_LINE;
  for (uint32_t id = 0; id < grouping->count && by == CTX_HTML_BY_OWN_LINE; id++)
    if (*owners_of(w, grouping->members[id]) < 2) /* The table of lines has the same row. */
      entries[id].values = NULL;
  uint32_t count = rank(w, entries, grouping->count);
  for (uint32_t i = 0; next_row(w, entries, i, count); i++) {
    uint32_t context = grouping->members[entries[i].id], parent = contexts[context].parent;
    positions[entries[i].id] = i + 1;
    ctx_json(page->json, "[%u",
             is_line ? ctx_html_place(page, context)
                     : ctx_html_function(page, contexts[context].function));
    ctx_html_put_values(page, &w->selection, entries[i].values);
    ctx_html_put_values(page, &w->selection, entries[i].self);
    if (by == CTX_HTML_BY_NODE)
      ctx_json(page->json, "%u", positions[ctx_html_group_of(grouping, parent)]);
    if (by == CTX_HTML_BY_CALL)
      ctx_json(page->json, "%u", ctx_html_place(page, page->view.tree.sites[parent]));
    if (by == CTX_HTML_BY_LINE && *owners_of(w, context) > 1)
      ctx_json(page->json, "1");
    if (is_line)
      ctx_html_quote(page, context, entries[i].weight);
    ctx_json(page->json, "]");
  }
}

/* Makes each row name its lines alone, by the first context of each. */
static void forget_callers(struct writer *w) {
  const struct ctx_html_grouping *lines = &w->groupings[CTX_HTML_BY_LINE];
  const struct ctx_profile_analysis *whole = w->selection.analysis;
  struct ctx_profile_analysis *a = CTX_NEW(&w->scratch, struct ctx_profile_analysis, 1);
  *a = *whole;
  a->rows = CTX_NEW(&w->scratch, struct ctx_profile_row, a->row_count);
  a->values = CTX_NEW(&w->scratch, uint64_t, (size_t)a->row_count * a->metric_count);
  for (uint32_t i = 0; i < a->row_count; i++) {
    struct ctx_profile_row *row = &a->rows[i];
    *row = whole->rows[i];
    row->context = lines->members[ctx_html_group_of(lines, row->context)];
    row->earlier = lines->members[ctx_html_group_of(lines, row->earlier)];
    row->scope = lines->members[ctx_html_group_of(lines, row->scope)];
    for (uint32_t metric = 0; metric < a->metric_count; metric++)
      a->values[(size_t)i * a->metric_count + metric] =
          ctx_selected_value(&w->selection, i, metric);
  }
  w->selection.analysis = a;
  w->selection.row_states = NULL; /* They have been applied. */
}

static void put_advice(struct writer *w, const struct ctx_assessor *assessor,
                       const struct ctx_profile_row *row, const uint64_t *values) {
  enum ctxsan_waste kind =
      values[assessor->metrics[CTXSAN_WASTE_PLAIN]] ? CTXSAN_WASTE_PLAIN : CTXSAN_WASTE_WEAK;
  const char *advice = ctx_advice(assessor, row, values, kind);
  ctx_json(w->page->json, "kind:%u", kind);
  if (advice)
    ctx_json(w->page->json, "advice:%s", advice);
}

enum { OBJECTS, FIELDS, PATHS, PAIRS };

static bool is_listed(const struct ctx_selection *s, int which, const struct ctx_profile_row *row,
                      const uint64_t *values) {
  if (which == OBJECTS)
    return row->object;
  if (which == FIELDS)
    return s->profile->objects[row->object].field;
  return ctx_worth_listing(s, values) && (which == PATHS || row->earlier || row->object);
}

static void put_rows(struct writer *w, int which) {
  static const enum ctx_report_by by[] = {[OBJECTS] = CTX_BY_OBJECT,
                                          [FIELDS] = CTX_BY_FIELD,
                                          [PATHS] = CTX_BY_CONTEXT,
                                          [PAIRS] = CTX_BY_CONTEXT};
  struct ctx_assessor assessor = {0};
  struct ctx_flat_table table = {0};
  if (which == PATHS && ctx_has_findings(&w->selection))
    ctx_assessor_init(&assessor, &w->selection, &w->page->view.tree);
  if (which == PATHS)
    w->most_rows = ctx_html_budget(w->page, MOST_PATHS);
  bool has_objects = w->selection.profile->object_count > 1;
  if (which == PATHS || has_objects || (which == PAIRS && w->selection.has_pairs)) {
    if (which == PAIRS)
      forget_callers(w);
    ctx_flat_table_gather(&table, &w->selection, by[which]);
  }

  struct entry *entries = CTX_NEW(&w->scratch, struct entry, table.group_count);
  for (uint32_t i = 0; i < table.group_count; i++)
    if (is_listed(&w->selection, which, &table.groups[i], ctx_flat_table_values(&table, i)))
      entries[i] = (struct entry){.id = i, .values = ctx_flat_table_values(&table, i)};
  uint32_t count = rank(w, entries, table.group_count);
  for (uint32_t i = 0; next_row(w, entries, i, count); i++) {
    const struct ctx_profile_row *row = &table.groups[entries[i].id];
    ctx_json(w->page->json, "{values:");
    ctx_html_put_values(w->page, &w->selection, entries[i].values);
    ctx_html_put_pair(w->page, row, entries[i].weight, which == PATHS);
    if (assessor.selection)
      put_advice(w, &assessor, row, entries[i].values);
    ctx_json(w->page->json, "}");
  }
}

/* What one leaves of its share goes to those after it. */
static const struct {
  const char *name;
  void (*put)(struct writer *, int);
  int which;
  unsigned share;
} tables[] = {
    {"objects", put_rows, OBJECTS, 5},
    {"fields", put_rows, FIELDS, 4},
    {"functions", put_groups, CTX_HTML_BY_FUNCTION, 14},
    {"calls", put_groups, CTX_HTML_BY_CALL, 12},
    {"pairs", put_rows, PAIRS, 10},
    {"sharedLines", put_groups, CTX_HTML_BY_OWN_LINE, 5},
    {"lines", put_groups, CTX_HTML_BY_LINE, 20},
    {"tree", put_groups, CTX_HTML_BY_NODE, 25},
    {"paths", put_rows, PATHS, 5},
};
enum { ALL_SHARES = 100 };

/* The size at which this much of the room up to `end` will have been used. */
static uint64_t portion(const struct ctx_html_page *page, uint64_t end, unsigned part,
                        unsigned whole) {
  uint64_t size = ctx_html_size(page);
  return size < end ? size + (end - size) * part / whole : size;
}

/* They have the page up to the size `end`. */
static void put_tables(struct writer *w, const struct ctx_selection *selection, uint64_t end) {
  unsigned shares = ALL_SHARES;
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
    w->end = portion(w->page, end, tables[i].share, shares);
    w->most_rows = UINT64_MAX;
    shares -= tables[i].share;
    w->options = *selection->options;
    w->options.earlier = false;
    w->selection = *selection;
    w->selection.arena = &w->scratch;
    w->selection.options = &w->options;
    ctx_json(w->page->json, "%s:", tables[i].name);
    tables[i].put(w, tables[i].which);
    ctx_arena_free(&w->scratch);
  }
}

void ctx_html_analyses(struct ctx_html_page *page) {
  struct writer *w = CTX_NEW(page->view.arena, struct writer, 1);
  w->page = page;
  if (_setjmp(w->scratch.exhausted))
    _longjmp(page->view.arena->exhausted, 1);
  for (enum ctx_html_by by = 0; by < CTX_HTML_GROUPINGS; by++)
    ctx_html_group(&w->groupings[by], &page->view.tree, by);
  const struct ctx_html_grouping *own_lines = &w->groupings[CTX_HTML_BY_OWN_LINE];
  w->owners = CTX_NEW(page->view.arena, uint32_t, w->groupings[CTX_HTML_BY_LINE].count);
  for (uint32_t id = 1; id < own_lines->count; id++)
    ++*owners_of(w, own_lines->members[id]);

  uint64_t full = ctx_html_size(page) + ctx_html_budget(page, BUDGET);
  ctx_json(page->json, "[");
  for (uint32_t i = 0; i < page->view.selection_count; i++) {
    const struct ctx_selection *selection = &page->view.selections[i];
    ctx_json(page->json, "{cutAtDepth:%u",
             w->groupings[CTX_HTML_BY_NODE].is_cut ? CTX_HTML_DEEPEST_NODE : 0u);
    ctx_html_describe(page, selection);
    put_tables(w, selection, portion(page, full, 1, page->view.selection_count - i));
    ctx_json(page->json, "}");
  }
  ctx_json(page->json, "]");
}
