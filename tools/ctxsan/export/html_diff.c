/* html_diff.c: what changed since the profile that --before names. The page's lists hold only the
 * later profile's things, so a frame goes as text, with its place if that profile has it. */
#include "common/report/phrases.h"
#include "common/support/sort.h"
#include "ctxsan/diff/render.h"
#include "ctxsan/export/html_groups.h"
#include "ctxsan/export/html_page.h"
#include "lib/command/cli.h"

enum { BUDGET = 600 * 1000, MOST_CHANGES = 100, MOST_LOOPS = 20 };

#define CHANGE_WEIGHT 1.0

static void put_frame(struct ctx_html_page *page, const struct ctx_diff *diff, enum ctx_side side,
                      uint32_t context) {
  const struct ctx_tree *tree = &diff->views[side].tree;
  uint32_t now = side == CTX_AFTER ? context : diff->alignment.contexts[context];
  now = now == CTX_UNALIGNED ? 0 : now;
  ctx_json(page->json, "name:%s was:%s place:%u", ctx_function_phrase(tree, context),
           side == CTX_BEFORE ? ctx_place_phrase(tree, context) : "", ctx_html_place(page, now));
  ctx_html_quote(page, now, CHANGE_WEIGHT);
}

static void put_sides(struct ctx_html_page *page, const struct ctx_selection *s,
                      const uint64_t *const values[CTX_SIDES]) {
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    ctx_json(page->json, "%s:", ctx_side_names[side]);
    ctx_html_put_values(page, s, values[side]);
  }
}

/* The rest of the page counts the standard library's frames as their caller's. */
static void fold_library(struct ctx_selection *s, const struct ctx_tree *tree) {
  struct ctx_profile_row *rows = ctx_html_copy_rows(s);
  for (struct ctx_profile_row *row = rows; row < rows + s->analysis->row_count; row++) {
    row->context = tree->sites[row->context];
    row->earlier = tree->sites[row->earlier];
  }
}

static void put_table(struct ctx_html_page *page, const struct ctx_diff *diff,
                      const struct ctx_diff_analysis *analysis, enum ctx_report_by by) {
  struct ctx_report_options options = *diff->options;
  options.earlier = ctx_html_charges_earlier(page, analysis->sides[CTX_AFTER]);
  struct ctx_selection before = *analysis->sides[CTX_BEFORE], after = *analysis->sides[CTX_AFTER];
  before.options = after.options = &options;
  fold_library(&before, &diff->views[CTX_BEFORE].tree);
  fold_library(&after, &diff->views[CTX_AFTER].tree);
  struct ctx_diff_table table;
  ctx_diff_table_gather(&table, diff, &(struct ctx_diff_analysis){{&before, &after}}, by);
  ctx_sort(table.rows, table.row_count, sizeof *table.rows, ctx_diff_row_compare, &table);

  uint64_t end = ctx_html_size(page) + ctx_html_budget(page, BUDGET) / 2 / diff->analysis_count;
  ctx_json(page->json, "%s:{count:%u rows:[", ctx_report_by_names[by], table.row_count);
  for (uint32_t i = 0; i < table.row_count && ctx_html_size(page) < end; i++) {
    const uint64_t *values[CTX_SIDES];
    enum ctx_side side = ctx_diff_row_side(&table.rows[i]);
    ctx_diff_row_values(&table, &table.rows[i], values);
    ctx_json(page->json, "{");
    put_frame(page, diff, side, table.tables[side].groups[table.rows[i].groups[side]].context);
    put_sides(page, &after, values);
    ctx_json(page->json, "}");
  }
  ctx_json(page->json, "]}");
}

static void put_analyses(struct ctx_html_page *page, const struct ctx_diff *diff) {
  ctx_json(page->json, "analyses:[");
  for (uint32_t i = 0; i < diff->analysis_count; i++) {
    const struct ctx_selection *const *sides = diff->analyses[i].sides;
    ctx_json(page->json, "{name:%s", sides[CTX_AFTER]->name);
    put_sides(page, sides[CTX_AFTER],
              (const uint64_t *[]){sides[CTX_BEFORE]->totals, sides[CTX_AFTER]->totals});
    put_table(page, diff, &diff->analyses[i], CTX_BY_FUNCTION);
    put_table(page, diff, &diff->analyses[i], CTX_BY_LINE);
    ctx_json(page->json, "}");
  }
  ctx_json(page->json, "]");
}

static void put_changes(struct ctx_html_page *page, struct ctx_diff *diff) {
  struct ctx_changes changes;
  ctx_find_changes(&changes, diff);
  ctx_json(page->json, "changes:{count:%u rows:[", changes.count);
  for (uint32_t i = 0; i < changes.count && i < ctx_html_budget(page, MOST_CHANGES); i++) {
    const struct ctx_change *c = &changes.list[i];
    enum ctx_side side = ctx_change_side(c);
    const struct ctx_finding *finding = c->findings[side];
    ctx_json(page->json, "{analysis:%s kind:%u status:%s only:%s before:%lu after:%lu",
             finding->selection->name, c->kind, ctx_status_names[c->status],
             ctx_side_names[c->only], c->usage[CTX_BEFORE].waste[c->kind],
             c->usage[CTX_AFTER].waste[c->kind]);
    put_frame(page, diff, side, finding->sites->context);
    ctx_json(page->json, "}");
  }
  ctx_json(page->json, "]}");
}

static void put_loops(struct ctx_html_page *page, struct ctx_diff *diff) {
  struct ctx_loop_changes loops = ctx_find_loop_changes(diff);
  ctx_json(page->json, "loops:{count:%u rows:[", loops.count);
  for (uint32_t i = 0; i < loops.count && i < ctx_html_budget(page, MOST_LOOPS); i++) {
    ctx_json(page->json, "{isVectorized:%u share:%.9f", (unsigned)loops.list[i].is_vectorized,
             loops.list[i].share);
    put_frame(page, diff, CTX_AFTER, loops.list[i].loop);
    ctx_json(page->json, "}");
  }
  ctx_json(page->json, "]}");
}

void ctx_html_diff(struct ctx_html_page *page) {
  if (!page->request->before)
    return;
  const char *paths[] = {page->request->before_path, page->request->paths[0]};
  const struct ctx_profile *profiles[] = {page->request->before, page->view.profile};
  struct ctx_diff_report report = {.paths = paths};
  struct ctx_diff *diff = &report.diff;
  ctx_diff_init(diff, page->view.arena, profiles, page->view.options, page->view.out);
  if (!diff->analysis_count)
    ctx_fail("%s: It has no analysis with the same metrics as in %s", paths[CTX_BEFORE],
             paths[CTX_AFTER]);
  ctx_diff_take_notes(&report);
  ctx_json(page->json, "{before:%s isOfInputs:%u notes:[", paths[CTX_BEFORE],
           (unsigned)diff->two_inputs);
  for (uint32_t i = 0; i < report.notes.count; i++)
    ctx_json(page->json, "%s", report.notes.list[i].text);
  ctx_json(page->json, "]");
  put_changes(page, diff);
  put_loops(page, diff);
  put_analyses(page, diff);
  ctx_json(page->json, "}");
}
