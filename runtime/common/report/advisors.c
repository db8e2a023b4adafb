#include "common/report/advisors.h"

#include "common/report/evidence.h"

#include <string.h>

#define IF_ADVISOR(...) __VA_ARGS__
#define IF_NO_ADVISOR(...)

#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind, advisor)                              \
  IF_##advisor(extern const struct ctxsan_advisor ctx_##identifier##_advisor;)
#include "ctxsan/analyses.def"

static const struct {
  const char *analysis;
  const struct ctxsan_advisor *advisor;
} built_in[] = {
#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind, advisor)                              \
  IF_##advisor({name, &ctx_##identifier##_advisor}, )
#include "ctxsan/analyses.def"
};

const struct ctxsan_advisor ctx_plain_advisor = {
    .words = {{NULL, NULL, "earlier", "here", "earlier in", "later in", "both in"},
              {"approx", NULL, "earlier", "here", "earlier in", "later in", "both in"}}};

/* ---- Recorded advice ----------------------------------------------------------------------- */

enum { GAIN_SCALE = 1024 };

struct words {
  const char **at[CTX_ADVISOR_WORDS];
};

/* In the order of the file. */
static struct words words_of(struct ctxsan_advisor *advisor) {
#define WORDS(w)                                                                                   \
  &(w).metric, &(w).adjective, &(w).earlier_label, &(w).later_label, &(w).earlier_heading,         \
      &(w).later_heading, &(w).twice_heading
  return (struct words){{&advisor->verb, WORDS(advisor->words[CTXSAN_WASTE_PLAIN]),
                         WORDS(advisor->words[CTXSAN_WASTE_WEAK])}};
}

struct recorded {
  struct ctxsan_advisor advisor;
  struct ctx_map entries; /* Indexes of the profile's advice, plus one. */
};

static struct ctx_profile_advice key_of(const struct ctxsan_evidence *e) {
  return (struct ctx_profile_advice){.analysis = e->assessor->selection->analysis->name,
                                     .context = e->row.context,
                                     .earlier = e->row.earlier,
                                     .object = e->row.object,
                                     .scope = e->row.scope,
                                     .kind = e->kind};
}

static struct ctx_profile_advice look_up(const struct ctxsan_evidence *e) {
  const struct ctx_selection *s = e->assessor->selection;
  struct ctx_profile_advice key = key_of(e);
  uint64_t id = ctx_map_get(&((const struct recorded *)s->advisor)->entries, ctx_advice_hash(&key));
  return id ? s->profile->advice[id - 1] : key;
}

static double recorded_gain(const struct ctxsan_evidence *e) {
  struct ctx_profile_advice entry = look_up(e);
  return ctxsan_nanoseconds(e, (double)entry.gain / GAIN_SCALE * ctx_share(e->waste, entry.waste));
}

/* Another process of a merged profile may have needed what this one only wasted. */
static const char *recorded_advice(const struct ctxsan_evidence *e) {
  struct ctx_profile_advice entry = look_up(e);
  uint32_t text = e->site.is_all_wasted ? entry.text : entry.cautious_text;
  return text ? e->assessor->selection->profile->strings[text] : NULL;
}

static struct ctxsan_advisor *read_record(struct ctx_arena *arena, const struct ctx_profile *p,
                                          const struct ctx_profile_analysis *analysis) {
  struct recorded *recorded = CTX_NEW(arena, struct recorded, 1);
  recorded->advisor = ctx_plain_advisor;
  recorded->advisor.is_weak_exact = analysis->flags & CTX_ANALYSIS_WEAK_IS_EXACT;
  recorded->advisor.is_bug = analysis->flags & CTX_ANALYSIS_BUG;
  recorded->advisor.is_symptom = analysis->flags & CTX_ANALYSIS_SYMPTOM;
  recorded->advisor.gain = recorded_gain;
  recorded->advisor.advise = recorded_advice;
  struct words words = words_of(&recorded->advisor);
  for (unsigned i = 0; i < CTX_ADVISOR_WORDS; i++)
    if (analysis->words[i])
      *words.at[i] = p->strings[analysis->words[i]];
  for (uint32_t i = 0; i < p->advice_count; i++)
    if (p->advice[i].analysis == analysis->name)
      *ctx_map_at(arena, &recorded->entries, ctx_advice_hash(&p->advice[i])) = i + 1;
  return &recorded->advisor;
}

const struct ctxsan_advisor *ctx_advisor_for(struct ctx_arena *arena, const struct ctx_profile *p,
                                             const struct ctx_profile_analysis *analysis) {
  if (analysis->flags & CTX_ANALYSIS_RECORDS_ADVICE)
    return read_record(arena, p, analysis);
  for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
    if (!strcmp(built_in[i].analysis, p->strings[analysis->name]))
      return built_in[i].advisor;
  return &ctx_plain_advisor;
}

static void record_row(struct ctx_builder *builder, const struct ctxsan_advisor *advisor,
                       struct ctxsan_evidence e) {
  struct ctx_profile_advice entry = key_of(&e);
  double gain = GAIN_SCALE * ctx_score(advisor, &e) + 0.5;
  entry.gain = gain >= 0x1p64 ? UINT64_MAX : gain > 0 ? (uint64_t)gain : 0;
  entry.waste = e.waste;
  entry.text = entry.cautious_text = ctx_builder_string(builder, ctx_advise(advisor, &e));
  if (entry.text && e.site.is_all_wasted) {
    e.site.is_all_wasted = e.site.is_exact = false;
    entry.cautious_text = ctx_builder_string(builder, advisor->advise(&e));
  }
  ctx_builder_advice(builder, entry);
}

void ctx_record_advice(struct ctx_builder *builder, uint32_t analysis,
                       const struct ctxsan_advisor *advisor) {
  struct ctx_profile_analysis *a = &builder->profile.analyses[analysis];
  a->flags |=
      CTX_ANALYSIS_RECORDS_ADVICE | (advisor->is_weak_exact ? CTX_ANALYSIS_WEAK_IS_EXACT : 0) |
      (advisor->is_bug ? CTX_ANALYSIS_BUG : 0) | (advisor->is_symptom ? CTX_ANALYSIS_SYMPTOM : 0);
  struct ctxsan_advisor copy = *advisor;
  struct words words = words_of(&copy);
  for (unsigned i = 0; i < CTX_ADVISOR_WORDS; i++)
    a->words[i] = ctx_builder_string(builder, *words.at[i]);

  ctx_builder_sort_tallies(builder);
  struct ctx_report_options options = {0};
  struct ctx_selection selection;
  struct ctx_tree tree;
  struct ctx_assessor assessor;
  ctx_select(&selection, builder->arena, &builder->profile, a, &options);
  ctx_tree_init(&tree, builder->arena, &builder->profile);
  ctx_assessor_init(&assessor, &selection, &tree);
  for (uint32_t row = 0; row < a->row_count; row++)
    for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++) {
      const uint64_t *values = a->values + (size_t)row * a->metric_count;
      if (assessor.metrics[kind] != CTX_NO_METRIC && values[assessor.metrics[kind]])
        record_row(builder, advisor, ctx_assess(&assessor, &a->rows[row], values, kind));
    }
  ctx_assessor_free(&assessor);
}
