/* latency.c: loads that wait for lines which no processor would think to fetch ahead. */
#include "ctxsan/dice/inquiry.h"

enum { NEAREST = 4, FARTHEST = 64 };

/* A line that comes early still takes its share of the bandwidth. */
static const double most_hidden = 0.75;

/* Whether the region also reads an array in order, which may say where the load goes next. */
static bool has_index(const struct ctx_inquiry *inquiry) {
  const struct ctx_survey *survey = &inquiry->dicer->survey;
  for (uint32_t i = 0; i < inquiry->dicer->view.profile->context_count; i++) {
    const struct ctx_work *site = &survey->sites[i];
    if (survey->region_of[i] == inquiry->region && site->stalls.misses &&
        2 * site->stalls.distant < site->stalls.all)
      return true;
  }
  return false;
}

double ctx_test_latency(struct ctx_inquiry *inquiry) {
  struct ctx_dicer *dicer = inquiry->dicer;
  const struct ctx_work *site = &dicer->survey.sites[inquiry->context];
  const struct ctx_stalls *stalls = &site->stalls;
  bool is_scattered = ctx_is_scattered(inquiry, stalls);
  double miss_ratio = ctx_share(stalls->misses, site->accesses);
  if (2 * stalls->distant <= stalls->all || miss_ratio < (is_scattered ? 0.05 : 0.3))
    return 0;

  /* The model has no clock, so whether a line comes in time is worked out here. */
  double latency = ctx_share(stalls->all, stalls->misses);
  double turn = ctx_ratio(ctx_busy_cycles(inquiry->work) + (1 - most_hidden) * (double)stalls->all,
                          (double)site->accesses);
  uint64_t distance = NEAREST;
  while (distance < FARTHEST && (double)distance * turn < 4 * latency)
    distance *= 2;
  struct ctx_attempt best = {0};
  for (uint64_t tried = distance; tried >= NEAREST && best.saved < 0.9; tried /= 4)
    ctx_improve(inquiry, &best, (struct ctx_remedy){.kind = CTX_REMEDY_PREFETCH, .amount = tried});
  double timely = ctx_ratio((double)best.remedy.amount * turn, latency);
  best.saved *= timely < most_hidden ? timely : most_hidden;

  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_LATENCY, &best);
  hypothesis->change = ctx_arena_format(
      dicer->arena,
      "Prefetch %lu iterations ahead of this load from %s, with __builtin_prefetch.%s",
      best.remedy.amount, ctx_inquiry_object(inquiry),
      is_scattered && !has_index(inquiry)
          ? " If each load gives the next one's address, keep the addresses in an array, or store "
            "the nodes in the order in which they are visited."
          : "");
  return ctx_explained(hypothesis, &best) / most_hidden;
}
