/* json.c: the report's JSON, with each metric as AFTER minus BEFORE. docs/command.md lists the keys
 * that it adds. */
#include "common/report/phrases.h"
#include "common/support/sort.h"
#include "ctxsan/diff/render.h"
#include "lib/profile/json_parts.h"

/* One analysis, ready to print. */
struct section {
  struct ctx_diff_table table;
  uint32_t *rows_of_changes; /* By a change's number: its largest row plus one, or 0. */
  uint32_t *positions;       /* For each row: its index in "rows" plus one, or 0. */
};

struct writer {
  struct ctx_diff *diff;
  const struct ctx_view *after;
  struct ctx_json *json;
  struct ctx_changes changes;
  struct section *sections;
};

static void put_sides(struct ctx_json *json, const char *key, const struct ctx_selection *s,
                      const uint64_t *const values[CTX_SIDES], bool zeros) {
  ctx_json(json, "%s:{", key);
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    double change = ctx_change_of(s, values, i);
    if (!zeros && change == 0)
      continue;
    if (s->analysis->metrics[i].combine == CTXSAN_RATIO)
      ctx_json(json, "%s:%f", ctx_metric_name(s, i), change);
    else
      ctx_json(json, change < 0 ? "%s:-%lu" : "%s:%lu", ctx_metric_name(s, i),
               ctx_distance(values[CTX_BEFORE][i], values[CTX_AFTER][i]));
  }
  ctx_json(json, "}");
  for (enum ctx_side side = 0; side < CTX_SIDES; side++)
    ctx_json_metrics(json, ctx_side_names[side], s, values[side], zeros);
}

static void put_row(const struct writer *w, const struct ctx_diff_table *table,
                    const struct ctx_diff_row *row) {
  enum ctx_side side = ctx_diff_row_side(row);
  const uint64_t *values[CTX_SIDES];
  ctx_diff_row_values(table, row, values);
  ctx_json(w->json, "\n{");
  put_sides(w->json, "metrics", table->tables[CTX_AFTER].selection, values, false);
  ctx_json(w->json, "\nstatus:%s frames_from:%s", ctx_status_names[ctx_diff_row_status(table, row)],
           ctx_side_names[side]);
  ctx_json_subject(w->json, &w->diff->views[side], &table->tables[side], row->groups[side]);
  ctx_json(w->json, "}");
}

static void put_analysis(const struct writer *w, uint32_t index) {
  const struct ctx_diff_analysis *a = &w->diff->analyses[index];
  const struct section *section = &w->sections[index];
  const uint64_t *totals[] = {a->sides[CTX_BEFORE]->totals, a->sides[CTX_AFTER]->totals};
  ctx_json(w->json, "\n%s:{\n", a->sides[CTX_AFTER]->name);
  put_sides(w->json, "totals", a->sides[CTX_AFTER], totals, true);
  ctx_json(w->json, "\nrow_count:%u \nrows:[", section->table.row_count);
  for (uint32_t i = 0; i < section->table.row_count && !w->json->out->error; i++)
    if (section->positions[i])
      put_row(w, &section->table, &section->table.rows[i]);
  ctx_json(w->json, "]}");
}

static void find_rows_of_changes(const struct writer *w, uint32_t index, enum ctx_side side) {
  const struct section *section = &w->sections[index];
  const struct ctx_flat_table *table = &section->table.tables[side];
  const struct ctx_selection *s = table->selection;
  uint32_t *rows_of_groups = CTX_NEW(s->arena, uint32_t, table->group_count);
  for (uint32_t i = 0; i < section->table.row_count; i++)
    if (section->table.rows[i].groups[side] != CTX_NO_GROUP)
      rows_of_groups[section->table.rows[i].groups[side]] = i + 1;
  for (uint32_t i = 0; i < s->analysis->row_count && section->table.row_count; i++) {
    const uint64_t *values = s->analysis->values + (size_t)i * s->analysis->metric_count;
    uint32_t group =
        ctx_worth_listing(s, values) ? ctx_flat_table_group_of(table, i) : CTX_NO_GROUP;
    uint32_t row = group == CTX_NO_GROUP ? 0 : rows_of_groups[group];
    if (!row)
      continue;
    uint32_t *best = &section->rows_of_changes[ctx_change_at(
        &w->changes, w->diff, index, side, ctx_blamed_context(s, &s->analysis->rows[i]))];
    *best = *best && *best < row ? *best : row;
  }
}

/* Takes the largest rows and, unless the user has limited their number, those of the findings. */
static void prepare(const struct writer *w, uint32_t index) {
  const struct ctx_report_options *options = w->diff->options;
  struct section *section = &w->sections[index];
  struct ctx_diff_table *table = &section->table;
  ctx_diff_table_gather(table, w->diff, &w->diff->analyses[index], options->by);
  ctx_sort(table->rows, table->row_count, sizeof *table->rows, ctx_diff_row_compare, table);
  section->rows_of_changes = CTX_NEW(w->diff->arena, uint32_t, w->changes.owners[index].count + 1);
  section->positions = CTX_NEW(w->diff->arena, uint32_t, table->row_count);
  for (enum ctx_side side = 0; side < CTX_SIDES && w->changes.owners[index].count; side++)
    find_rows_of_changes(w, index, side);

  uint32_t wanted = options->top ? 0 : ctx_shown_count(options, UINT32_MAX, CTX_DEFAULT_CHANGES);
  for (uint32_t i = 0; i < w->changes.count && wanted; i++) {
    const struct ctx_change *c = &w->changes.list[i];
    if (c->analysis != index || !section->rows_of_changes[c->number])
      continue;
    section->positions[section->rows_of_changes[c->number] - 1] = true;
    wanted--;
  }
  uint32_t largest = ctx_shown_count(options, table->row_count, CTX_DEFAULT_ROWS), position = 0;
  for (uint32_t i = 0; i < table->row_count; i++)
    if (i < largest || section->positions[i])
      section->positions[i] = ++position;
}

static void put_findings(const struct writer *w) {
  uint32_t *counts = CTX_NEW(w->diff->arena, uint32_t, w->diff->analysis_count);
  uint32_t most = ctx_shown_count(w->diff->options, UINT32_MAX, CTX_DEFAULT_CHANGES);
  ctx_json(w->json, "\nfindings:[");
  for (const struct ctx_change *c = w->changes.list; c < w->changes.list + w->changes.count; c++) {
    const struct section *section = &w->sections[c->analysis];
    uint32_t row = section->rows_of_changes[c->number];
    if (!row || !section->positions[row - 1] || counts[c->analysis]++ >= most)
      continue;
    const struct ctx_finding *finding = c->findings[ctx_change_side(c)];
    ctx_json(w->json, "\n{analysis:%s row:%u score:%.*f status:%s holds:%s",
             finding->selection->name, section->positions[row - 1] - 1, c->weight < 1 ? 6 : 1,
             c->weight, ctx_status_names[c->status], ctx_side_names[c->only]);
    ctx_json(w->json, "gain:%.6f", finding->gain);
    for (enum ctx_side side = 0; side < CTX_SIDES; side++)
      ctx_json(w->json, "%s:%lu", ctx_side_names[side], c->usage[side].waste[c->kind]);
    if (finding->loop)
      ctx_json_frame(w->json, "loop", w->diff->views[ctx_change_side(c)].profile, finding->loop);
    ctx_json(w->json, "}");
  }
  ctx_json(w->json, "]");
}

static void put_loops(const struct writer *w) {
  struct ctx_loop_changes loops = ctx_find_loop_changes(w->diff);
  ctx_json(w->json, "\nloops:[");
  for (const struct ctx_loop_change *c = loops.list; c < loops.list + loops.count; c++) {
    ctx_json(w->json, "\n{");
    ctx_json_frame(w->json, "loop", w->after->profile, c->loop);
    ctx_json(w->json, "loop_share:%.4f vectorized:%d", c->share, c->is_vectorized);
    const char *remark = ctx_loop_remark(w->after->profile, c->loop);
    if (remark)
      ctx_json(w->json, "remark:%s", remark);
    ctx_json(w->json, "}");
  }
  ctx_json(w->json, "]");
}

static void put_gates_and_warnings(struct ctx_json *json, const struct ctx_diff_report *report) {
  ctx_json(json, "\ngates:[");
  for (uint32_t i = 0; i < report->gate_count; i++)
    ctx_json(json, "{gate:%s failed:%d}", report->gates[i].text, report->gates[i].has_failed);
  ctx_json(json, "] \nwarnings:[");
  for (uint32_t i = 0; i < report->notes.count; i++)
    ctx_json(json, "%s", report->notes.list[i].text);
  ctx_json(json, "]");
}

void ctx_render_diff_json(struct ctx_diff_report *report) {
  struct ctx_diff *diff = &report->diff;
  struct writer w = {.diff = diff,
                     .after = &diff->views[CTX_AFTER],
                     .json = &(struct ctx_json){.out = diff->views[CTX_AFTER].out},
                     .sections = CTX_NEW(diff->arena, struct section, diff->analysis_count)};
  ctx_find_changes(&w.changes, diff);
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    prepare(&w, i);

  ctx_json(w.json, "{");
  ctx_json_run(w.json, w.after);
  ctx_json(w.json, "\nbefore:{");
  ctx_json_run(w.json, &diff->views[CTX_BEFORE]);
  ctx_json(w.json, "\nsame_source:%d}", diff->alignment.same_source);
  put_gates_and_warnings(w.json, report);
  put_loops(&w);
  put_findings(&w);
  ctx_json(w.json, "\nanalyses:{");
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    put_analysis(&w, i);
  ctx_json(w.json, "}\n}");
}
