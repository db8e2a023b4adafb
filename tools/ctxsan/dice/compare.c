/* compare.c: finds the regions that cost more in one run than in another, and tests only those. */
#include "ctxsan/dice/inquiry.h"
#include "ctxsan/dice/ports.h"
#include "ctxsan/diff/align.h"

/* Two runs of one program differ a little, since its memory lies at other addresses. */
static const double least_difference = 1.25;

struct comparison {
  struct ctx_dicer *fast, *slow;
  struct ctx_alignment alignment; /* From the slow run to the fast. */
};

/* The fast run's region on the same path; or else its busiest at the same place; or 0. */
static uint32_t partner_of(const struct comparison *c, uint32_t region) {
  const struct ctx_survey *fast = &c->fast->survey;
  uint32_t context = c->slow->survey.regions[region].context, best = 0;
  struct ctx_profile_context frame = ctx_aligned_frame(&c->alignment, context);
  for (uint32_t i = 1; i < fast->region_count; i++) {
    const struct ctx_region *other = &fast->regions[i];
    const struct ctx_profile_context *place = &c->fast->view.profile->contexts[other->context];
    if (other->context == c->alignment.contexts[context] && ctx_cycles(&other->work) > 0)
      return i;
    if (place->function == frame.function && place->line == frame.line &&
        ctx_cycles(&other->work) > (best ? ctx_cycles(&fast->regions[best].work) : 0))
      best = i;
  }
  return best;
}

/* The cycles by which one cost exceeds another; or 0, unless it is also greater for each unit of
 * work. A run that only does more of the same has no fault. */
static double excess(double slow, double slow_work, double fast, double fast_work) {
  bool differs = slow > least_difference * fast &&
                 ctx_ratio(slow, slow_work) > least_difference * ctx_ratio(fast, fast_work);
  return differs ? slow - fast : 0;
}

static void mark(const struct comparison *c, uint32_t region, double fast, double slow) {
  struct ctx_dicer *dicer = c->slow;
  uint32_t context = dicer->survey.regions[region].context;
  for (uint32_t i = 0; i < dicer->difference_count; i++)
    if (dicer->differences[i].context == context)
      return;
  *CTX_PUSH(dicer->arena, dicer->differences, dicer->difference_count) =
      (struct ctx_difference){context, fast, slow};
}

static void compare_losses(const struct comparison *c, bool branches) {
  ctx_region_cost *cost = branches ? ctx_misprediction_cycles : ctx_stall_cycles;
  uint32_t regions[CTX_MOST_REGIONS], count = ctx_costly_regions(c->slow, cost, regions);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t partner = partner_of(c, regions[i]);
    const struct ctx_work *slow = &c->slow->survey.regions[regions[i]].work;
    const struct ctx_work *fast =
        partner ? &c->fast->survey.regions[partner].work : &c->fast->survey.total;
    double ahead = excess(cost(slow), (double)(branches ? slow->branches : slow->accesses),
                          cost(fast), (double)(branches ? fast->branches : fast->accesses));
    if (ahead <= 0)
      continue;
    mark(c, regions[i], partner ? ctx_cycles(fast) : 0, ctx_cycles(slow));
    struct ctx_inquiry inquiry, example;
    ctx_inquiry_begin(&inquiry, c->slow, regions[i], branches);
    if (partner) {
      ctx_inquiry_begin(&example, c->fast, partner, branches);
      inquiry.fast = &example;
    }
    inquiry.most_saved = ahead;
    double alone = ctx_attempt(&inquiry, (struct ctx_remedy){.kind = CTX_REMEDY_ALONE}).saved;
    inquiry.state = alone * cost(slow) > ahead / 2 ? "inherited" : "local";
    (branches ? ctx_test_branches : ctx_test_memory)(&inquiry);
  }
}

static void compare_loops(const struct comparison *c) {
  uint32_t regions[CTX_MOST_REGIONS], count = ctx_costly_regions(c->slow, ctx_loop_bound, regions);
  uint32_t hottest[CTX_MOST_REGIONS] = {0};
  ctx_costly_regions(c->fast, ctx_loop_bound, hottest);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t partner = partner_of(c, regions[i]);
    struct ctx_loop_study slow, fast;
    if (!ctx_study_loop(c->slow, regions[i], &slow))
      continue;
    /* If the loop has no counterpart, the other version does that work in its own hottest. */
    partner = partner ? partner : hottest[0];
    if (!partner || !ctx_study_loop(c->fast, partner, &fast))
      continue;
    /* Equal code is no fault, however many more times it runs or misses. Other code may do more
     * in an iteration, as a vector loop does, so only its whole time can be compared. */
    bool is_same_shape = slow.code.length == fast.code.length;
    double slow_cycles = slow.schedule.cycles * slow.iterations;
    double fast_cycles = fast.schedule.cycles * fast.iterations;
    if (excess(slow_cycles, is_same_shape ? slow.iterations : 1, fast_cycles,
               is_same_shape ? fast.iterations : 1) <= 0 ||
        slow.cycles <= least_difference * fast.cycles)
      continue;
    mark(c, regions[i], fast.cycles, slow.cycles);
    ctx_test_ports(c->slow, &slow, &fast);
  }
}

void ctx_dice_compare(struct ctx_dicer *fast, struct ctx_dicer *slow) {
  struct comparison comparison = {.fast = fast, .slow = slow};
  ctx_align(&comparison.alignment, slow->arena, slow->view.profile, fast->view.profile);
  compare_losses(&comparison, false);
  compare_losses(&comparison, true);
  compare_loops(&comparison);
}
