/* json.c: the report's JSON, with each metric as AFTER minus BEFORE. docs/command.md lists the keys
 * that it adds. */
#include "report/json.h"
#include "ctxsan/diff/render.h"
#include "report/phrases.h"
#include "support/escape.h"
#include "support/sort.h"

#include <math.h>

/* One analysis, ready to print. */
struct section {
  struct ctx_diff_table table;
  uint32_t *rows_of_changes; /* By a change's number: its largest row plus one, or 0. */
  uint32_t *positions;       /* For each row: its index in "rows" plus one, or 0. */
};

struct writer {
  struct ctx_diff *diff;
  const struct ctx_view *after;
  struct ctx_out *out;
  struct ctx_changes changes;
  struct section *sections;
};

static void put_changes(struct ctx_out *out, const struct ctx_selection *s,
                        const uint64_t *const values[CTX_SIDES], bool zeros) {
  const char *separator = "";
  ctx_out_char(out, '{');
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    double change = ctx_change_of(s, values, i);
    if (!zeros && change == 0)
      continue;
    ctx_out_string(out, separator);
    separator = ", ";
    ctx_out_json_string(out, ctx_metric_name(s, i));
    ctx_out_string(out, change < 0 ? ": -" : ": ");
    if (s->analysis->metrics[i].combine == CTXSAN_RATIO)
      ctx_out_format(out, "%f", fabs(change));
    else
      ctx_out_format(out, "%lu", ctx_distance(values[CTX_BEFORE][i], values[CTX_AFTER][i]));
  }
  ctx_out_char(out, '}');
}

static void put_sides(const struct writer *w, const struct ctx_selection *s,
                      const uint64_t *const values[CTX_SIDES], bool zeros) {
  put_changes(w->out, s, values, zeros);
  for (enum ctx_side side = 0; side < CTX_SIDES; side++) {
    ctx_out_format(w->out, ", \"%s\": ", ctx_side_names[side]);
    ctx_json_metrics(w->after, s, values[side], zeros);
  }
}

static void put_row(const struct writer *w, const struct ctx_diff_table *table,
                    const struct ctx_diff_row *row) {
  enum ctx_side side = ctx_diff_row_side(row);
  const uint64_t *values[CTX_SIDES];
  ctx_diff_row_values(table, row, values);
  ctx_out_string(w->out, "        {\"metrics\": ");
  put_sides(w, table->tables[CTX_AFTER].selection, values, false);
  ctx_json_key(w->after, "status");
  ctx_out_format(w->out, "\"%s\", \"frames_from\": \"%s\"",
                 ctx_status_names[ctx_diff_row_status(table, row)], ctx_side_names[side]);
  ctx_json_subject(&w->diff->views[side], &table->tables[side], row->groups[side]);
  ctx_out_char(w->out, '}');
}

static void put_analysis(const struct writer *w, uint32_t index) {
  const struct ctx_diff_analysis *a = &w->diff->analyses[index];
  const struct section *section = &w->sections[index];
  const uint64_t *totals[] = {a->sides[CTX_BEFORE]->totals, a->sides[CTX_AFTER]->totals};
  ctx_out_string(w->out, index ? ",\n    " : "\n    ");
  ctx_out_json_string(w->out, a->sides[CTX_AFTER]->name);
  ctx_out_string(w->out, ": {\n      \"totals\": ");
  put_sides(w, a->sides[CTX_AFTER], totals, true);
  ctx_out_format(w->out, ",\n      \"row_count\": %u,\n      \"rows\": [",
                 section->table.row_count);
  for (uint32_t i = 0; i < section->table.row_count && !w->out->error; i++) {
    if (!section->positions[i])
      continue;
    ctx_out_string(w->out, section->positions[i] > 1 ? ",\n" : "\n");
    put_row(w, &section->table, &section->table.rows[i]);
  }
  ctx_out_string(w->out, "]}");
}

static void find_rows_of_changes(const struct writer *w, uint32_t index, enum ctx_side side) {
  const struct section *section = &w->sections[index];
  const struct ctx_table *table = &section->table.tables[side];
  const struct ctx_selection *s = table->selection;
  uint32_t *rows_of_groups = CTX_NEW(s->arena, uint32_t, table->group_count);
  for (uint32_t i = 0; i < section->table.row_count; i++)
    if (section->table.rows[i].groups[side] != CTX_NO_GROUP)
      rows_of_groups[section->table.rows[i].groups[side]] = i + 1;
  for (uint32_t i = 0; i < s->analysis->row_count && section->table.row_count; i++) {
    const uint64_t *values = s->analysis->values + (size_t)i * s->analysis->metric_count;
    uint32_t group = ctx_worth_listing(s, values) ? ctx_table_group_of(table, i) : CTX_NO_GROUP;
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
  uint32_t *counts = CTX_NEW(w->diff->arena, uint32_t, w->diff->analysis_count), listed = 0;
  uint32_t most = ctx_shown_count(w->diff->options, UINT32_MAX, CTX_DEFAULT_CHANGES);
  ctx_out_string(w->out, "  \"findings\": [");
  for (const struct ctx_change *c = w->changes.list; c < w->changes.list + w->changes.count; c++) {
    const struct section *section = &w->sections[c->analysis];
    uint32_t row = section->rows_of_changes[c->number];
    if (!row || !section->positions[row - 1] || counts[c->analysis]++ >= most)
      continue;
    const struct ctx_finding *finding = c->findings[ctx_change_side(c)];
    ctx_out_string(w->out, listed++ ? ",\n    {\"analysis\": " : "\n    {\"analysis\": ");
    ctx_out_json_string(w->out, finding->selection->name);
    ctx_out_format(w->out, ", \"row\": %u, \"score\": %.*f, \"status\": \"%s\", \"holds\": \"%s\"",
                   section->positions[row - 1] - 1, c->weight < 1 ? 6 : 1, c->weight,
                   ctx_status_names[c->status], ctx_side_names[c->only]);
    for (enum ctx_side side = 0; side < CTX_SIDES; side++)
      ctx_out_format(w->out, ", \"%s\": %lu", ctx_side_names[side], c->usage[side].waste[c->kind]);
    if (finding->loop) {
      ctx_out_string(w->out, ", \"loop\": ");
      ctx_json_frame(&w->diff->views[ctx_change_side(c)], finding->loop, CTX_BY_CONTEXT);
    }
    ctx_out_char(w->out, '}');
  }
  ctx_out_string(w->out, "],\n");
}

static void put_loops(const struct writer *w) {
  struct ctx_loop_changes loops = ctx_find_loop_changes(w->diff);
  ctx_out_string(w->out, "  \"loops\": [");
  for (const struct ctx_loop_change *c = loops.list; c < loops.list + loops.count; c++) {
    ctx_out_string(w->out, c > loops.list ? ",\n    {\"loop\": " : "\n    {\"loop\": ");
    ctx_json_frame(w->after, c->loop, CTX_BY_CONTEXT);
    ctx_out_format(w->out, ", \"loop_share\": %.4f, \"vectorized\": %s", c->share,
                   c->is_vectorized ? "true" : "false");
    const char *remark = ctx_loop_remark(w->after->profile, c->loop);
    if (remark) {
      ctx_out_string(w->out, ", \"remark\": ");
      ctx_out_json_string(w->out, remark);
    }
    ctx_out_char(w->out, '}');
  }
  ctx_out_string(w->out, "],\n");
}

static void put_gates_and_warnings(struct ctx_out *out, const struct ctx_diff_report *report) {
  ctx_out_string(out, "  \"gates\": [");
  for (uint32_t i = 0; i < report->gate_count; i++) {
    ctx_out_string(out, i ? ", {\"gate\": " : "{\"gate\": ");
    ctx_out_json_string(out, report->gates[i].text);
    ctx_out_format(out, ", \"failed\": %s}", report->gates[i].has_failed ? "true" : "false");
  }
  ctx_out_string(out, "],\n  \"warnings\": [");
  for (uint32_t i = 0; i < report->notes.count; i++) {
    ctx_out_string(out, i ? ", " : "");
    ctx_out_json_string(out, report->notes.list[i].text);
  }
  ctx_out_string(out, "],\n");
}

void ctx_render_diff_json(struct ctx_diff_report *report) {
  struct ctx_diff *diff = &report->diff;
  struct writer w = {.diff = diff,
                     .after = &diff->views[CTX_AFTER],
                     .out = diff->views[CTX_AFTER].out,
                     .sections = CTX_NEW(diff->arena, struct section, diff->analysis_count)};
  ctx_find_changes(&w.changes, diff);
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    prepare(&w, i);

  ctx_out_string(w.out, "{\n");
  ctx_json_run(w.after);
  ctx_json_caveats(w.after);
  ctx_out_string(w.out, "  \"before\": {\n");
  ctx_json_run(&diff->views[CTX_BEFORE]);
  ctx_json_caveats(&diff->views[CTX_BEFORE]);
  ctx_out_format(w.out, "  \"same_source\": %s},\n",
                 diff->alignment.same_source ? "true" : "false");
  put_gates_and_warnings(w.out, report);
  put_loops(&w);
  put_findings(&w);
  ctx_out_string(w.out, "  \"analyses\": {");
  for (uint32_t i = 0; i < diff->analysis_count; i++)
    put_analysis(&w, i);
  ctx_out_string(w.out, "}\n}\n");
}
