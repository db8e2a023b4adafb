/* json.c: the report for scripts. docs/reports.md lists its keys; add to them, but rename none. */
#include "report/json.h"

#include "report/dominant.h"
#include "report/findings.h"
#include "report/notes.h"
#include "report/spread.h"
#include "support/escape.h"

enum { SCHEMA = 1 };

/* One analysis, ready to print. */
struct section {
  struct ctx_table table;
  struct ctx_assessor assessor; /* Zeroed if the analysis has no findings. */
  uint32_t *positions;          /* For each group: its index in "rows" plus one, or 0. */
};

static void put(const struct ctx_view *v, const char *text) { ctx_out_string(v->out, text); }

static void put_string(const struct ctx_view *v, uint32_t string) {
  ctx_out_json_string(v->out, v->profile->strings[string]);
}

static void put_optional(const struct ctx_view *v, const char *key, uint32_t string) {
  ctx_out_format(v->out, ", \"%s\": ", key);
  if (string)
    put_string(v, string);
  else
    put(v, "null");
}

void ctx_json_frame(const struct ctx_view *v, uint32_t context, enum ctx_report_by by) {
  const struct ctx_profile_context *c = &v->profile->contexts[context];
  const struct ctx_profile_function *f = &v->profile->functions[c->function];
  put(v, "{\"function\": ");
  if (by == CTX_BY_FILE || by == CTX_BY_MODULE) {
    put(v, "null");
    put_optional(v, "file", by == CTX_BY_FILE ? c->file : 0);
    put_optional(v, "module", by == CTX_BY_FILE && c->file ? 0 : ctx_module_name(v->profile, f));
    put(v, "}");
    return;
  }
  put_string(v, f->name);
  put_optional(v, "file", by == CTX_BY_FUNCTION && f->file ? f->file : c->file);
  ctx_out_format(v->out, ", \"line\": %u, \"column\": %u",
                 by == CTX_BY_FUNCTION ? f->line : c->line, by == CTX_BY_CONTEXT ? c->column : 0);
  if (f->flags & CTX_FUNCTION_UNINSTRUMENTED) {
    put(v, ", \"uninstrumented\": true");
    put_optional(v, "module", f->module);
  }
  put(v, "}");
}

void ctx_json_path(const struct ctx_view *v, uint32_t context, enum ctx_report_by by) {
  put(v, "[");
  while (context) {
    ctx_json_frame(v, context, by);
    context = by == CTX_BY_CONTEXT ? v->profile->contexts[context].parent : 0;
    put(v, context ? ", " : "");
  }
  put(v, "]");
}

void ctx_json_metrics(const struct ctx_view *v, const struct ctx_selection *s,
                      const uint64_t *values, bool zeros) {
  const char *separator = "";
  put(v, "{");
  for (uint32_t i = 0; i < s->analysis->metric_count; i++) {
    double real = ctx_real_value(s, values, i);
    if (!zeros && real == 0)
      continue;
    put(v, separator);
    separator = ", ";
    put_string(v, s->analysis->metrics[i].name);
    if (s->analysis->metrics[i].combine == CTXSAN_RATIO)
      ctx_out_format(v->out, ": %f", real);
    else
      ctx_out_format(v->out, ": %lu", values[i]);
  }
  put(v, "}");
}

void ctx_json_object(const struct ctx_view *v, uint32_t object, bool with_field) {
  const struct ctx_profile_object *o = &v->profile->objects[object];
  ctx_out_format(v->out, "{\"kind\": \"%s\"", ctx_object_kind_name(o->kind));
  put_optional(v, "name", o->name);
  put_optional(v, "field", with_field ? o->field : 0);
  put(v, ", \"allocated\": ");
  if (o->allocated)
    ctx_json_path(v, o->allocated, CTX_BY_CONTEXT);
  else
    put(v, "null");
  put(v, "}");
}

void ctx_json_key(const struct ctx_view *v, const char *key) {
  ctx_out_format(v->out, ",\n         \"%s\": ", key);
}

static void put_callee(const struct ctx_view *v, const char *key, uint32_t context) {
  const char *callee = ctx_tree_callee(&v->tree, context);
  if (!*callee)
    return;
  ctx_json_key(v, key);
  ctx_out_json_string(v->out, callee);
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

static const char *advice_for(const struct section *section, uint32_t group) {
  if (!section->assessor.guide || section->table.by != CTX_BY_CONTEXT)
    return NULL;
  const uint64_t *values = ctx_table_values(&section->table, group);
  bool plain = values[section->assessor.metrics[CTX_WASTE_PLAIN]];
  return ctx_advice(&section->assessor, &section->table.groups[group], values,
                    plain ? CTX_WASTE_PLAIN : CTX_WASTE_WEAK);
}

void ctx_json_subject(const struct ctx_view *v, const struct ctx_table *table, uint32_t group) {
  const struct ctx_profile_row *row = &table->groups[group];
  ctx_json_key(v, "path");
  ctx_json_path(v, row->context, table->by);
  if (table->by == CTX_BY_CONTEXT)
    put_callee(v, "callee", row->context);
  if (row->earlier) {
    ctx_json_key(v, "earlier");
    ctx_json_path(v, row->earlier, CTX_BY_CONTEXT);
    put_callee(v, "earlier_callee", row->earlier);
  }
  if (row->object) {
    ctx_json_key(v, "object");
    ctx_json_object(v, row->object, table->by != CTX_BY_OBJECT);
  }
  if (row->scope) {
    ctx_json_key(v, "scope");
    ctx_json_frame(v, row->scope, CTX_BY_CONTEXT);
    ctx_json_key(v, "same_iteration");
    put(v, row->flags & CTX_ROW_SAME_ITERATION ? "true" : "false");
  }
}

static void put_row(const struct ctx_view *v, const struct section *section, uint32_t group) {
  const struct ctx_table *table = &section->table;
  put(v, "        {\"metrics\": ");
  ctx_json_metrics(v, table->selection, ctx_table_values(table, group), false);
  ctx_put_group_spread(v->out, table, group);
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
  const char *advice = advice_for(section, group);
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
  put_string(v, s->analysis->name);
  put(v, ": {\n      \"totals\": ");
  ctx_json_metrics(v, s, s->totals, true);
  ctx_put_total_spreads(v->out, s);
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

static void put_vectorizing(const struct ctx_view *v, uint32_t loop) {
  const struct ctx_profile_context *c = &v->profile->contexts[loop];
  if (ctx_is_vectorizing_known(v->profile, loop))
    put(v,
        c->flags & CTX_CONTEXT_VECTORIZED ? ", \"vectorized\": true" : ", \"vectorized\": false");
  if (ctx_loop_remark(v->profile, loop))
    put_optional(v, "remark", c->note);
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
    put_string(v, finding->selection->analysis->name);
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

void ctx_json_run(const struct ctx_view *v) {
  const struct ctx_profile *p = v->profile;
  ctx_out_format(v->out, "  \"schema\": %d,\n  \"command\": [", SCHEMA);
  for (uint32_t i = 0; i < p->argument_count; i++) {
    put(v, i ? ", " : "");
    put_string(v, p->arguments[i]);
  }
  ctx_out_format(v->out, "],\n  \"processes\": %u,\n  \"threads\": %u,\n  \"sample\": %u,\n",
                 p->processes, p->threads, p->sample);
  put(v, "  \"properties\": {");
  for (uint32_t i = 0; i < p->property_count; i++) {
    put(v, i ? ", " : "");
    put_string(v, p->properties[i].name);
    put(v, ": ");
    put_string(v, p->properties[i].value);
  }
  put(v, "},\n");
}

void ctx_json_caveats(const struct ctx_view *v) {
  const struct ctx_profile *p = v->profile;
  put(v, "  \"losses\": {");
  for (uint32_t i = 0; i < p->loss_count; i++) {
    put(v, i ? ", " : "");
    put_string(v, p->losses[i].name);
    ctx_out_format(v->out, ": %lu", p->losses[i].count);
  }
  put(v, "},\n  \"notes\": {");
  struct ctx_notes notes = ctx_notes_of(&v->tree);
  for (uint32_t i = 0; i < notes.count; i++) {
    ctx_out_format(v->out, "%s\"%s\": ", i ? ", " : "", notes.list[i].kind);
    ctx_out_json_string(v->out, notes.list[i].text);
  }
  put(v, "},\n  \"uninstrumented\": [");
  const struct ctx_profile_blind_spot *spots = ctx_ranked_blind_spots(v->arena, p);
  for (uint32_t i = 0; i < p->blind_spot_count; i++) {
    ctx_out_format(v->out, "%s\n    {\"function\": ", i ? "," : "");
    put_string(v, spots[i].name);
    ctx_out_format(v->out, ", \"calls\": %lu}", spots[i].calls);
  }
  put(v, "],\n");
}

void ctx_render_json(struct ctx_view *v) {
  struct section *sections = CTX_NEW(v->arena, struct section, v->selection_count);
  struct ctx_findings findings = {0};
  for (uint32_t i = 0; i < v->selection_count; i++) {
    if (ctx_has_findings(&v->selections[i]) && !v->options->tree) {
      ctx_assessor_init(&sections[i].assessor, &v->selections[i], &v->tree);
      ctx_findings_add(&findings, &sections[i].assessor);
    }
    choose_rows(v, &sections[i], &v->selections[i], &findings);
  }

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
