/* evidence.h: gathers what an analysis's advisor needs to judge a row. */
#ifndef CTX_COMMON_REPORT_EVIDENCE_H
#define CTX_COMMON_REPORT_EVIDENCE_H

#include "common/report/selection.h"
#include "common/report/tree.h"

struct ctx_usage {
  uint64_t base, waste[CTXSAN_WASTE_KINDS];
  uint64_t outer; /* The plain waste that outer loops carry. */
};

static inline void ctx_add_usage(struct ctx_usage *sum, const struct ctx_usage *usage) {
  sum->base = ctx_add(sum->base, usage->base);
  for (enum ctxsan_waste kind = 0; kind < CTXSAN_WASTE_KINDS; kind++)
    sum->waste[kind] = ctx_add(sum->waste[kind], usage->waste[kind]);
}

struct ctx_assessor {
  const struct ctx_selection *selection;
  struct ctx_tree *tree;
  uint32_t metrics[CTXSAN_WASTE_KINDS]; /* Or CTX_NO_METRIC. */
  struct ctx_usage *usage;              /* For each context, what it is blamed for. */
  struct ctx_map *by_object; /* By such a context and an object: a pointer to the same. */
  struct ctx_map *by_pair;   /* The waste of two sites of one loop. */
  struct ctx_map *by_loop;   /* A loop's waste, at its invariant accesses and at the others. */
  uint32_t *targets; /* For a call, or a loop with one: a context in the user's function called. */
  double run;        /* Its nanoseconds. */
  bool counts_bytes;
  struct ctx_advice_facts *facts; /* Gathered when advice is first asked for. */
};

/* Whether an analysis counts faults, as against describing the run as `calls` does. */
bool ctx_has_findings(const struct ctx_selection *selection);

/* The metric that counts a kind of waste, or CTX_NO_METRIC. */
uint32_t ctx_waste_metric(const struct ctx_selection *selection, enum ctxsan_waste kind);

void ctx_assessor_init(struct ctx_assessor *assessor, const struct ctx_selection *selection,
                       struct ctx_tree *tree);
void ctx_assessor_free(struct ctx_assessor *assessor);

/* For a loop over all rows, whose contexts lie far apart in a large profile. */
static inline void ctx_prefetch_after(const struct ctx_assessor *assessor, uint32_t row) {
  enum { AHEAD = 16 };
  const struct ctx_selection *s = assessor->selection;
  if (s->analysis->row_count - row <= AHEAD)
    return;
  const struct ctx_profile_row *next = &s->analysis->rows[row + AHEAD];
  __builtin_prefetch(&assessor->usage[ctx_blamed_context(s, next)]);
  __builtin_prefetch(&s->profile->contexts[next->context].loop);
  __builtin_prefetch(&s->profile->contexts[next->earlier].loop);
}

struct ctxsan_evidence ctx_assess(const struct ctx_assessor *assessor,
                                  const struct ctx_profile_row *row, const uint64_t *values,
                                  enum ctxsan_waste kind);

/* The plain build's time, and at least 1. A profile with no `time` has it from its instructions. */
double ctx_run_nanoseconds(const struct ctx_tree *tree);

/* The nanoseconds that a fix would save. */
double ctx_score(const struct ctxsan_advisor *advisor, const struct ctxsan_evidence *evidence);

static inline double ctx_gain_of(const struct ctx_tree *tree, double score) {
  double gain = score / ctx_run_nanoseconds(tree);
  return gain < 1 ? gain : 1;
}

/* These give null if there is none to give. The first completes the evidence. */
const char *ctx_advise(const struct ctxsan_advisor *advisor, struct ctxsan_evidence *evidence);
const char *ctx_advice(const struct ctx_assessor *assessor, const struct ctx_profile_row *row,
                       const uint64_t *values, enum ctxsan_waste kind);

#endif
