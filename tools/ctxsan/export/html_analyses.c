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

enum { OBJECTS, FIELDS, MEMBERS, PATHS, PAIRS, ACCESSES };

static uint32_t line_of(const struct writer *w, uint32_t context) {
  const struct ctx_html_grouping *lines = &w->groupings[CTX_HTML_BY_LINE];
  return lines->members[ctx_html_group_of(lines, context)];
}

/* For each object, the first that a table does not tell from it. */
static uint32_t *first_alike(struct writer *w, int which) {
  const struct ctx_profile *p = w->selection.profile;
  uint32_t *firsts = CTX_NEW(&w->scratch, uint32_t, p->object_count);
  struct ctx_map known = {0};
  for (uint32_t i = 1; i < p->object_count; i++) {
    const struct ctx_profile_object *o = &p->objects[i];
    uint64_t whole = ctx_hash(ctx_hash(0, ctx_pair(o->kind, o->name)), o->allocated);
    uint64_t field = o->field ? ctx_pair(ctx_html_owner(w->page, i), o->field) : 0;
    uint64_t key = which == MEMBERS ? field : which == FIELDS ? ctx_hash(whole, field) : whole;
    uint64_t *first = ctx_map_at(&w->scratch, &known, key);
    firsts[i] = (uint32_t)(*first = *first ? *first : i);
  }
  return firsts;
}

/* Leaves in each row only what the table tells apart, so that it has each such thing once. */
static void reduce_rows(struct writer *w, int which) {
  struct ctx_profile_row *rows = ctx_html_copy_rows(&w->selection);
  const uint32_t *objects = first_alike(w, which);
  bool charges_earlier = ctx_html_charges_earlier(w->page, &w->selection);
  for (struct ctx_profile_row *r = rows; r < rows + w->selection.analysis->row_count; r++) {
    struct ctx_profile_row kept = {.object = which == PAIRS ? 0 : objects[r->object]};
    if (which == ACCESSES)
      kept.context = line_of(w, charges_earlier && r->earlier ? r->earlier : r->context);
    if (which == PAIRS)
      kept.context = line_of(w, r->context), kept.earlier = line_of(w, r->earlier);
    *r = kept;
  }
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

static bool is_listed(const struct ctx_selection *s, int which, const struct ctx_profile_row *row,
                      const uint64_t *values) {
  return which == PATHS   ? ctx_worth_listing(s, values)
         : which == PAIRS ? row->earlier && ctx_worth_listing(s, values)
                          : which != FIELDS || row->object;
}

static bool has_objects(const struct ctx_profile_analysis *a) {
  for (uint32_t i = 0; i < a->row_count; i++)
    if (a->rows[i].object)
      return true;
  return false;
}

static void put_rows(struct writer *w, int which) {
  struct ctx_assessor assessor = {0};
  struct ctx_flat_table table = {0};
  if (which == PATHS && ctx_has_findings(&w->selection))
    ctx_assessor_init(&assessor, &w->selection, &w->page->view.tree);
  if (which == PATHS)
    w->most_rows = ctx_html_budget(w->page, MOST_PATHS);
  if (which == PATHS ||
      (which == PAIRS ? w->selection.has_pairs : has_objects(w->selection.analysis))) {
    if (which != PATHS)
      reduce_rows(w, which);
    ctx_flat_table_gather(&table, &w->selection, CTX_BY_CONTEXT);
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
    {"objects", put_rows, OBJECTS, 4},
    {"members", put_rows, MEMBERS, 2},
    {"fields", put_rows, FIELDS, 4},
    {"accesses", put_rows, ACCESSES, 6},
    {"functions", put_groups, CTX_HTML_BY_FUNCTION, 14},
    {"calls", put_groups, CTX_HTML_BY_CALL, 12},
    {"pairs", put_rows, PAIRS, 7},
    {"sharedLines", put_groups, CTX_HTML_BY_OWN_LINE, 5},
    {"lines", put_groups, CTX_HTML_BY_LINE, 20},
    {"tree", put_groups, CTX_HTML_BY_NODE, 21},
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
