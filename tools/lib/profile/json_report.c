/* json_report.c: the report for scripts. docs/command.md lists its keys; add to them, but rename
 * none. */
#include "common/report/dominant.h"
#include "common/report/findings.h"
#include "common/report/phrases.h"
#include "lib/profile/json_parts.h"
#include "lib/profile/spread.h"
#include "lib/profile/table_tree.h"

/* One analysis, ready to print. */
struct section {
  struct ctx_flat_table table;
  const char **advice; /* For each of "rows"; or null if there is none for any. */
  uint32_t *positions; /* For each group: its index in "rows" plus one, or 0. */
};

static void put_spread(struct ctx_json *json, const struct ctx_selection *s,
                       const struct ctx_profile_spread *spread) {
  ctx_json(json, "%s:{min:%lu max:%lu mean:%f", ctx_metric_name(s, spread->metric), spread->minimum,
           spread->maximum, ctx_spread_mean(s, spread));
  if (spread->rank != CTX_NO_RANK)
    ctx_json(json, "max_rank:%u", spread->rank);
  ctx_json(json, "}");
}

static void put_total_spreads(struct ctx_json *json, const struct ctx_selection *s) {
  uint32_t count = 0;
  for (uint32_t metric = 0; metric < s->analysis->metric_count; metric++) {
    const struct ctx_profile_spread *spread = ctx_total_spread(s, metric);
    if (spread && !count++)
      ctx_json(json, "spread:{");
    if (spread)
      put_spread(json, s, spread);
  }
  if (count)
    ctx_json(json, "}");
}

static void put_dominant(struct ctx_json *json, const struct ctx_selection *s, uint32_t context) {
  struct ctx_dominant dominant = ctx_dominant_at(s, context);
  if (dominant.share > 0)
    ctx_json(json, "\ndominant:{value:%s share:%.3f operand:%u text:%s}",
             ctx_value_text(s->arena, dominant.value), dominant.share, dominant.value.operand,
             ctx_dominant_text(s->arena, &dominant));
}

static void put_row(struct ctx_json *json, const struct ctx_view *v, const struct section *section,
                    uint32_t group) {
  const struct ctx_flat_table *table = &section->table;
  ctx_json(json, "\n{");
  ctx_json_metrics(json, "metrics", table->selection, ctx_flat_table_values(table, group), false);
  const struct ctx_profile_spread *spread = ctx_group_spread(table, group);
  if (spread) {
    ctx_json(json, "spread:{");
    put_spread(json, table->selection, spread);
    ctx_json(json, "}");
  }
  if (table->self)
    ctx_json_metrics(json, "self", table->selection, ctx_flat_table_self(table, group), false);
  if (table->parents && table->parents[group] == CTX_NO_GROUP)
    ctx_json(json, "parent:null");
  else if (table->parents)
    ctx_json(json, "parent:%u", section->positions[table->parents[group]] - 1);
  ctx_json_subject(json, v, table, group);
  if (table->by == CTX_BY_CONTEXT && ctx_flat_table_values(table, group)[table->selection->rank])
    put_dominant(json, table->selection, table->groups[group].context);
  const char *advice = section->advice ? section->advice[section->positions[group] - 1] : NULL;
  if (advice)
    ctx_json(json, "\nadvice:%s", advice);
  ctx_json(json, "}");
}

static void put_analysis(struct ctx_json *json, const struct ctx_view *v,
                         const struct section *section) {
  const struct ctx_flat_table *table = &section->table;
  const struct ctx_selection *s = table->selection;
  ctx_json(json, "\n%s:{\n", s->name);
  ctx_json_metrics(json, "totals", s, s->totals, true);
  put_total_spreads(json, s);
  if (v->options->suppressions) {
    ctx_json(json, "\nsuppressed:{rows:%lu", s->suppressed_rows);
    ctx_json_metrics(json, "metrics", s, s->suppressed, false);
    ctx_json(json, "}");
  }
  ctx_json(json, "\nrow_count:%u \nrows:[", table->listed);
  for (uint32_t i = 0; i < table->ordered && !v->out->error; i++)
    put_row(json, v, section, table->order[i]);
  ctx_json(json, "]}");
}

static void pin(const struct ctx_flat_table *table, const struct ctx_finding *finding,
                bool *pinned) {
  uint32_t group = finding->selection == table->selection
                       ? ctx_flat_table_group_of(table, finding->sites->best_row)
                       : CTX_NO_GROUP;
  if (group != CTX_NO_GROUP)
    pinned[group] = true;
}

/* Takes the largest rows and, unless the user has limited their number, those of the findings and
 * of their best evidence. */
static void choose_rows(const struct ctx_view *v, struct section *section,
                        const struct ctx_selection *s, const struct ctx_findings *findings) {
  struct ctx_flat_table *table = &section->table;
  if (v->options->tree) {
    ctx_flat_table_build_tree(table, s, v->options->by);
  } else {
    ctx_flat_table_gather(table, s, v->options->by);
    bool *pinned = CTX_NEW(v->arena, bool, table->group_count);
    for (uint32_t i = 0; i < findings->count && !v->options->top; i++) {
      pin(table, &findings->list[i], pinned);
      const struct ctx_finding *f = findings->list[i].evidence;
      for (uint32_t left = CTX_SHOWN_EVIDENCE; f && left; f = f->next_evidence, left--)
        pin(table, f, pinned);
    }
    ctx_flat_table_order(table, ctx_shown_count(v->options, table->listed, CTX_DEFAULT_ROWS),
                         pinned);
  }
  section->positions = CTX_NEW(v->arena, uint32_t, table->group_count);
  for (uint32_t i = 0; i < table->ordered; i++)
    section->positions[table->order[i]] = i + 1;
}

static const char **advise(const struct ctx_assessor *assessor,
                           const struct ctx_flat_table *table) {
  const char **advice = CTX_NEW(table->selection->arena, const char *, table->ordered);
  for (uint32_t i = 0; i < table->ordered; i++) {
    const uint64_t *values = ctx_flat_table_values(table, table->order[i]);
    bool plain = values[assessor->metrics[CTXSAN_WASTE_PLAIN]];
    advice[i] = ctx_advice(assessor, &table->groups[table->order[i]], values,
                           plain ? CTXSAN_WASTE_PLAIN : CTXSAN_WASTE_WEAK);
  }
  return advice;
}

/* A finding's index in "rows" plus one, or 0. */
static uint32_t position_of(const struct section *section, const struct ctx_finding *finding) {
  uint32_t group = ctx_flat_table_group_of(&section->table, finding->sites->best_row);
  return group == CTX_NO_GROUP ? 0 : section->positions[group];
}

static void prepare(struct ctx_view *v, struct section *section, const struct ctx_selection *s,
                    const struct ctx_findings *findings) {
  choose_rows(v, section, s, findings);
  if (!ctx_has_findings(s) || v->options->tree || section->table.by != CTX_BY_CONTEXT)
    return;
  struct ctx_assessor assessor;
  ctx_assessor_init(&assessor, s, &v->tree);
  section->advice = advise(&assessor, &section->table);
  ctx_assessor_free(&assessor);
  /* A row with both kinds of waste may stand for a finding by its weak kind. */
  for (const struct ctx_finding *f = findings->list; f < findings->list + findings->count; f++)
    if (f->selection == s && f->gain >= CTXSAN_LEAST_GAIN && position_of(section, f))
      section->advice[position_of(section, f) - 1] = f->advice;
}

static void put_loop(struct ctx_json *json, struct ctx_view *v, uint32_t loop) {
  ctx_json_frame(json, "loop", v->profile, loop);
  ctx_json(json, "loop_share:%.4f", ctx_tree_loop_share(&v->tree, loop));
  if (ctx_is_vectorizing_known(v->profile, loop))
    ctx_json(json, "vectorized:%d",
             !!(v->profile->contexts[loop].flags & CTXSAN_CONTEXT_VECTORIZED));
  const char *remark = ctx_loop_remark(v->profile, loop);
  if (remark)
    ctx_json(json, "remark:%s", remark);
}

/* Leaves the object open. Returns false, having written nothing, if its row is not listed. */
static bool begin_finding(struct ctx_json *json, const struct ctx_view *v,
                          const struct section *sections, const struct ctx_finding *finding) {
  uint32_t position = position_of(&sections[finding->selection - v->selections], finding);
  if (position)
    ctx_json(json, "\n{analysis:%s row:%u score:%.*f gain:%.6f", finding->selection->name,
             position - 1, finding->score < 1 ? 6 : 1, finding->score, finding->gain);
  return position;
}

static void put_findings(struct ctx_json *json, struct ctx_view *v, const struct section *sections,
                         const struct ctx_findings *findings) {
  ctx_json(json, "\nfindings:[");
  for (uint32_t i = 0; i < findings->count; i++) {
    const struct ctx_finding *finding = &findings->list[i];
    if (!begin_finding(json, v, sections, finding))
      continue;
    if (finding->loop)
      put_loop(json, v, finding->loop);
    if (finding->evidence) {
      ctx_json(json, "evidence:[");
      for (const struct ctx_finding *f = finding->evidence; f; f = f->next_evidence)
        if (begin_finding(json, v, sections, f))
          ctx_json(json, "}");
      ctx_json(json, "]");
    }
    ctx_json(json, "}");
  }
  ctx_json(json, "]");
  if (!findings->hot_count)
    return;
  ctx_json(json, "\nhot_without_findings:[");
  for (const struct ctx_hot_function *f = findings->hot; f < findings->hot + findings->hot_count;
       f++) {
    const struct ctx_profile *p = v->profile;
    ctx_json(json, "{function:%s share:%.4f}",
             p->strings[p->functions[p->contexts[f->context].function].name], f->share);
  }
  ctx_json(json, "]");
}

void ctx_render_json(struct ctx_view *v) {
  struct section *sections = CTX_NEW(v->arena, struct section, v->selection_count);
  struct ctx_findings findings = {0};
  if (!v->options->tree)
    findings = ctx_findings_of(v, CTX_DEFAULT_FINDINGS, true);
  for (uint32_t i = 0; i < v->selection_count; i++)
    prepare(v, &sections[i], &v->selections[i], &findings);

  struct ctx_json json = {.out = v->out};
  ctx_json(&json, "{");
  ctx_json_run(&json, v);
  put_findings(&json, v, sections, &findings);
  ctx_json(&json, "\nanalyses:{");
  for (uint32_t i = 0; i < v->selection_count; i++)
    put_analysis(&json, v, &sections[i]);
  ctx_json(&json, "}\n}");
}
