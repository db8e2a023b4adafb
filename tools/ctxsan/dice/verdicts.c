/* verdicts.c: the last word on each hypothesis: the model's, and then the real machine's. */
#include "ctxsan/dice/timing.h"

#include "common/support/sort.h"

#include <math.h>

static bool is_one_change(const struct ctx_dicer *dicer, const struct ctx_hypothesis *a,
                          const struct ctx_hypothesis *b) {
  const struct ctx_profile_context *contexts = dicer->view.profile->contexts;
  const uint32_t *region_of = dicer->survey.region_of;
  enum ctx_remedy_kind kind = a->remedy.kind;
  if (a->cause != b->cause || a->verdict != b->verdict || kind != b->remedy.kind)
    return false;
  if (kind == CTX_REMEDY_GROUP)
    return region_of[a->other] == b->region || region_of[b->other] == a->region;
  if (kind == CTX_REMEDY_PAD || kind == CTX_REMEDY_SHIFT || kind == CTX_REMEDY_SPLIT)
    return a->object == b->object && a->remedy.stride == b->remedy.stride;
  return ctx_place(&contexts[a->context], true) == ctx_place(&contexts[b->context], true);
}

static int by_gain(const void *a, const void *b, void *context) {
  (void)context;
  const struct ctx_hypothesis *x = a, *y = b;
  return x->verdict != y->verdict ? CTX_ORDER(x->verdict, y->verdict)
         : x->gain != y->gain     ? CTX_ORDER(y->gain, x->gain)
         : x->region != y->region ? CTX_ORDER(x->region, y->region)
                                  : CTX_ORDER(x->cause, y->cause);
}

static void sort(struct ctx_dicer *dicer) {
  ctx_sort(dicer->hypotheses, dicer->hypothesis_count, sizeof *dicer->hypotheses, by_gain, NULL);
}

static void join_same_changes(struct ctx_dicer *dicer) {
  struct ctx_hypothesis *all = dicer->hypotheses;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < dicer->hypothesis_count; i++) {
    uint32_t same = 0;
    while (same < kept && !is_one_change(dicer, &all[same], &all[i]))
      same++;
    if (same < kept)
      all[same].saved += all[i].saved;
    else
      all[kept++] = all[i];
  }
  dicer->hypothesis_count = kept;
}

void ctx_dicer_conclude(struct ctx_dicer *dicer) {
  join_same_changes(dicer);
  for (uint32_t i = 0; i < dicer->hypothesis_count; i++) {
    struct ctx_hypothesis *h = &dicer->hypotheses[i];
    h->gain = ctx_ratio(h->saved, dicer->cycles);
    /* A processor overlaps a loop with what surrounds it, which llvm-mca does not see. */
    double least = dicer->options->threshold * (h->cause == CTX_CAUSE_PORTS ? 2 : 1);
    if (h->verdict == CTX_CONFIRMED && h->gain < least) {
      h->verdict = CTX_REJECTED;
      h->evidence =
          ctx_arena_format(dicer->arena, "%s That is too small a part of the run.", h->evidence);
    }
  }
  sort(dicer);
}

static void explain(struct ctx_dicer *dicer, struct ctx_hypothesis *hypothesis, const char *more) {
  if (more && *more)
    hypothesis->evidence = ctx_arena_format(dicer->arena, "%s %s", hypothesis->evidence, more);
}

static void decide(struct ctx_dicer *dicer, struct ctx_rebuilder *rebuilder,
                   struct ctx_hypothesis *hypothesis) {
  const char *obstacle = rebuilder ? ctx_time_program(rebuilder, hypothesis) : "";
  bool is_program = !obstacle;
  explain(dicer, hypothesis, obstacle);
  if (obstacle == ctx_output_differs) {
    hypothesis->verdict = CTX_INCONCLUSIVE;
    return;
  }
  if (!is_program && (obstacle = ctx_time_addresses(dicer, hypothesis))) {
    explain(dicer, hypothesis, obstacle);
    return;
  }
  hypothesis->timing.subject = is_program ? "program" : "addresses";
  hypothesis->verdict = ctx_timing_verdict(&hypothesis->timing, dicer->options->threshold);
  if (is_program)
    hypothesis->gain = fmax(hypothesis->timing.gain, 0);
}

void ctx_dicer_time(struct ctx_dicer *dicer) {
  struct ctx_rebuilder *rebuilder = dicer->options->build ? ctx_rebuilder_new(dicer) : NULL;
  for (uint32_t i = 0; i < dicer->hypothesis_count; i++)
    if (dicer->hypotheses[i].verdict == CTX_CONFIRMED)
      decide(dicer, rebuilder, &dicer->hypotheses[i]);
  sort(dicer);
}
