/* json_report.c: the report for scripts. docs/command.md lists its keys; add to them, but rename
 * none. */
#include "report/dominant.h"
#include "report/findings.h"
#include "report/json.h"
#include "report/spread.h"
#include "support/escape.h"

/* One analysis, ready to print. */
struct section {
  struct ctx_table table;
  const char **advice; /* For each of "rows"; or null if there is none for any. */
  uint32_t *positions; /* For each group: its index in "rows" plus one, or 0. */
};

static void put(const struct ctx_view *v, const char *text) { ctx_out_string(v->out, text); }

static void put_spread(struct ctx_out *out, const struct ctx_selection *s,
                       const struct ctx_profile_spread *spread, bool is_first) {
  ctx_out_string(out, is_first ? ", \"spread\": {" : ", ");
  ctx_out_json_string(out, ctx_metric_name(s, spread->metric));
  ctx_out_format(out, ": {\"min\": %lu, \"max\": %lu, \"mean\": %f", spread->minimum,
                 spread->maximum, ctx_spread_mean(s, spread));
  if (spread->rank != CTX_NO_RANK)
    ctx_out_format(out, ", \"max_rank\": %u", spread->rank);
  ctx_out_char(out, '}');
}

static void put_total_spreads(struct ctx_out *out, const struct ctx_selection *s) {
  uint32_t count = 0;
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++) {
    const struct ctx_profile_spread *spread = ctx_total_spread(s, metric);
    if (spread)
      put_spread(out, s, spread, !count++);
  }
  ctx_out_string(out, count ? "}" : "");
}

static void put_group_spread(struct ctx_out *out, const struct ctx_table *table, uint32_t group) {
  const struct ctx_profile_spread *spread = ctx_group_spread(table, group);
  if (!spread)
    return;
  put_spread(out, table->selection, spread, true);
  ctx_out_char(out, '}');
}
static void put_dominant(const struct ctx_view *v, const struct ctx_selection *s,
                         uint32_t context) {
  struct ctx_dominant dominant = ctx_dominant_at(s, context);
  if (!(dominant.share > 0))
    return;
  ctx_json_key(v, "dominant");
  ctx_out_format(v->out, "{\"value\": \"%s\", \"share\": %.3f, \"operand\": %u, \"text\": \"%s\"}",
                 ctx_value_text(v->arena, dominant.value), dominant.share, dominant.value.operand,
                 ctx_dominant_text(v->arena, &dominant));
}

static void put_row(const struct ctx_view *v, const struct section *section, uint32_t group) {
  const struct ctx_table *table = &section->table;
  put(v, "        {\"metrics\": ");
  ctx_json_metrics(v, table->selection, ctx_table_values(table, group), false);
  put_group_spread(v->out, table, group);
  if (table->self) {
    ctx_json_key(v, "self");
    ctx_json_metrics(v, table->selection, ctx_table_self(table, group), false);
  }
  if (table->parents) {
    uint32_t parent = table->parents[group];
    ctx_json_key(v, "parent");
    if (parent == CTX_NO_GROUP)
      put(v, "null");
    else
      ctx_out_format(v->out, "%u", section->positions[parent] - 1);
  }
  ctx_json_subject(v, table, group);
  if (table->by == CTX_BY_CONTEXT && ctx_table_values(table, group)[table->selection->rank])
    put_dominant(v, table->selection, table->groups[group].context);
  const char *advice = section->advice ? section->advice[section->positions[group] - 1] : NULL;
  if (advice) {
    ctx_json_key(v, "advice");
    ctx_out_json_string(v->out, advice);
  }
  put(v, "}");
}

static void put_analysis(const struct ctx_view *v, const struct section *section) {
  const struct ctx_table *table = &section->table;
  const struct ctx_selection *s = table->selection;
  put(v, "    ");
  ctx_out_json_string(v->out, s->name);
  put(v, ": {\n      \"totals\": ");
  ctx_json_metrics(v, s, s->totals, true);
  put_total_spreads(v->out, s);
  if (v->options->suppressions) {
    ctx_out_format(v->out,
                   ",\n      \"suppressed\": {\"rows\": %lu, \"metrics\": ", s->suppressed_rows);
    ctx_json_metrics(v, s, s->suppressed, false);
    put(v, "}");
  }
  ctx_out_format(v->out, ",\n      \"row_count\": %u,\n      \"rows\": [", table->listed);
  for (uint32_t i = 0; i < table->ordered && !v->out->error; i++) {
    put(v, i ? ",\n" : "\n");
    put_row(v, section, table->order[i]);
  }
  put(v, "]}");
}

/* Takes the largest rows and, unless the user has limited their number, those of the findings. */
static void choose_rows(const struct ctx_view *v, struct section *section,
                        const struct ctx_selection *s, const struct ctx_findings *findings) {
  struct ctx_table *table = &section->table;
  if (v->options->tree) {
    ctx_table_build_tree(table, s, v->options->by);
  } else {
    ctx_table_gather(table, s, v->options->by);
    bool *pinned = CTX_NEW(v->arena, bool, table->group_count);
    for (uint32_t i = 0; i < findings->count && !v->options->top; i++) {
      uint32_t group = findings->list[i].selection == s
                           ? ctx_table_group_of(table, findings->list[i].sites->best_row)
                           : CTX_NO_GROUP;
      if (group != CTX_NO_GROUP)
        pinned[group] = true;
    }
    ctx_table_order(table, ctx_shown_count(v->options, table->listed, CTX_DEFAULT_ROWS), pinned);
  }
  section->positions = CTX_NEW(v->arena, uint32_t, table->group_count);
  for (uint32_t i = 0; i < table->ordered; i++)
    section->positions[table->order[i]] = i + 1;
}

static const char **advise(const struct ctx_assessor *assessor, const struct ctx_table *table) {
  const char **advice = CTX_NEW(table->selection->arena, const char *, table->ordered);
  for (uint32_t i = 0; i < table->ordered; i++) {
    const uint64_t *values = ctx_table_values(table, table->order[i]);
    bool plain = values[assessor->metrics[CTX_WASTE_PLAIN]];
    advice[i] = ctx_advice(assessor, &table->groups[table->order[i]], values,
                           plain ? CTX_WASTE_PLAIN : CTX_WASTE_WEAK);
  }
  return advice;
}

static void prepare(struct ctx_view *v, struct section *section, const struct ctx_selection *s,
                    struct ctx_findings *findings) {
  if (!ctx_has_findings(s) || v->options->tree) {
    choose_rows(v, section, s, findings);
    return;
  }
  struct ctx_assessor assessor;
  ctx_assessor_init(&assessor, s, &v->tree);
  ctx_findings_add(findings, &assessor);
  choose_rows(v, section, s, findings);
  if (section->table.by == CTX_BY_CONTEXT)
    section->advice = advise(&assessor, &section->table);
  ctx_assessor_free(&assessor);
}

static void put_vectorizing(const struct ctx_view *v, uint32_t loop) {
  const struct ctx_profile_context *c = &v->profile->contexts[loop];
  if (ctx_is_vectorizing_known(v->profile, loop))
    put(v,
        c->flags & CTX_CONTEXT_VECTORIZED ? ", \"vectorized\": true" : ", \"vectorized\": false");
  const char *remark = ctx_loop_remark(v->profile, loop);
  if (remark) {
    put(v, ", \"remark\": ");
    ctx_out_json_string(v->out, remark);
  }
}

static void put_findings(struct ctx_view *v, struct section *sections,
                         const struct ctx_findings *findings) {
  const char *separator = "\n";
  put(v, "  \"findings\": [");
  for (uint32_t i = 0; i < findings->count; i++) {
    const struct ctx_finding *finding = &findings->list[i];
    struct section *section = &sections[finding->selection - v->selections];
    uint32_t group = ctx_table_group_of(&section->table, finding->sites->best_row);
    uint32_t position = group == CTX_NO_GROUP ? 0 : section->positions[group];
    if (!position)
      continue;
    ctx_out_format(v->out, "%s    {\"analysis\": ", separator);
    separator = ",\n";
    ctx_out_json_string(v->out, finding->selection->name);
    ctx_out_format(v->out, ", \"row\": %u, \"score\": %.*f", position - 1,
                   finding->score < 1 ? 6 : 1, finding->score);
    if (finding->loop) {
      put(v, ", \"loop\": ");
      ctx_json_frame(v, finding->loop, CTX_BY_CONTEXT);
      ctx_out_format(v->out, ", \"loop_share\": %.4f",
                     ctx_tree_loop_share(&v->tree, finding->loop));
      put_vectorizing(v, finding->loop);
    }
    put(v, "}");
  }
  put(v, "],\n");
}

void ctx_render_json(struct ctx_view *v) {
  struct section *sections = CTX_NEW(v->arena, struct section, v->selection_count);
  struct ctx_findings findings = {0};
  for (uint32_t i = 0; i < v->selection_count; i++)
    prepare(v, &sections[i], &v->selections[i], &findings);

  put(v, "{\n");
  ctx_json_run(v);
  ctx_json_caveats(v);
  put_findings(v, sections, &findings);
  put(v, "  \"analyses\": {");
  for (uint32_t i = 0; i < v->selection_count; i++) {
    put(v, i ? ",\n" : "\n");
    put_analysis(v, &sections[i]);
  }
  put(v, "}\n}\n");
}
