/* capacity.c: phases that evict each other, and a loop whose data has outgrown the cache. */
#include "ctxsan/dice/inquiry.h"

#include <string.h>

enum { SHORTEST_PHASE = 16, NEIGHBOURS = 3 };

/* Counts the lines that each other region goes through, and returns this one's turns. */
static uint64_t count_turns(const struct ctx_inquiry *inquiry, uint64_t *lines) {
  const struct ctx_window *window = inquiry->dicer->window;
  uint64_t turns = 0, since = SHORTEST_PHASE, line = 0;
  CTX_EACH_IN(e, window) {
    uint32_t region = ctx_region_at(window, e);
    if (region == inquiry->region) {
      turns += since >= SHORTEST_PHASE;
      since = 0;
    } else if (e->address / ctx_line_size(inquiry) != line) {
      line = e->address / ctx_line_size(inquiry);
      uint64_t count = 1 + (e->size - 1) / ctx_line_size(inquiry);
      since += count;
      lines[region] += turns ? count : 0;
    }
  }
  return turns;
}

/* Widens the replay by one neighbour at a time, until the misses return. */
static uint32_t find_evictor(const struct ctx_inquiry *inquiry, uint64_t *lines, double alone) {
  uint32_t likeliest = 0;
  for (unsigned round = 0; round < NEIGHBOURS; round++) {
    uint32_t other = 0;
    for (uint32_t i = 1; i < inquiry->dicer->survey.region_count; i++)
      other = lines[i] > (other ? lines[other] : 0) ? i : other;
    if (!other)
      break;
    lines[other] = 0;
    likeliest = likeliest ? likeliest : other;
    struct ctx_remedy both = {.kind = CTX_REMEDY_ALONE, .other = other};
    if (ctx_attempt(inquiry, both).trial.region >= (alone + inquiry->baseline.region) / 2)
      return other;
  }
  return likeliest;
}

/* One loop may be both phases, for two callers, so their names go as far out as tells them apart.
 */
static void name_phases(struct ctx_dicer *dicer, uint32_t a, uint32_t b, const char *names[2]) {
  const struct ctx_profile_context *contexts = dicer->view.profile->contexts;
  names[0] = ctx_dicer_place(dicer, a);
  names[1] = ctx_dicer_place(dicer, b);
  while ((a = contexts[a].parent) && (b = contexts[b].parent) && !strcmp(names[0], names[1])) {
    names[0] = ctx_arena_format(dicer->arena, "%s < %s", names[0], ctx_dicer_place(dicer, a));
    names[1] = ctx_arena_format(dicer->arena, "%s < %s", names[1], ctx_dicer_place(dicer, b));
  }
}

double ctx_test_phases(struct ctx_inquiry *inquiry) {
  struct ctx_dicer *dicer = inquiry->dicer;
  const struct ctx_stalls *stalls = &inquiry->work->stalls;
  if (stalls->all - stalls->cold <= 2 * stalls->conflict)
    return 0;
  uint64_t *lines = CTX_NEW(dicer->arena, uint64_t, dicer->survey.region_count);
  bool takes_turns = count_turns(inquiry, lines) > 1;
  struct ctx_attempt attempt = {.trial = inquiry->baseline};
  double avoidable = inquiry->baseline.region - inquiry->baseline.cold, alone = 0;
  if (takes_turns)
    alone = ctx_attempt(inquiry, (struct ctx_remedy){.kind = CTX_REMEDY_ALONE}).trial.region;
  uint32_t other = takes_turns && inquiry->baseline.region - alone > avoidable / 2
                       ? find_evictor(inquiry, lines, alone)
                       : 0;
  if (other)
    attempt = ctx_attempt(inquiry, (struct ctx_remedy){.kind = CTX_REMEDY_GROUP});

  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_CAPACITY, &attempt);
  uint32_t own = dicer->survey.regions[inquiry->region].context;
  if (!other) {
    hypothesis->change = ctx_arena_format(dicer->arena, "Keep other phases away from %s.",
                                          ctx_dicer_place(dicer, own));
    if (hypothesis->verdict == CTX_REJECTED)
      hypothesis->evidence = "Its misses remain when it is replayed alone.";
    return 0;
  }
  hypothesis->other = dicer->survey.regions[other].context;
  const char *names[2];
  name_phases(dicer, own, hypothesis->other, names);
  hypothesis->change = ctx_arena_format(
      dicer->arena,
      "Stop alternating %s with %s: run the repeats of each together, or work on blocks small "
      "enough for both to stay in the cache.",
      names[0], names[1]);
  hypothesis->evidence = ctx_arena_format(
      dicer->arena, "Its misses vanish when it is replayed alone, and return with %s. %s", names[1],
      hypothesis->evidence);
  return ctx_explained(hypothesis, &attempt);
}

/* The bytes between the first and the last that a region touches of its block. */
static uint64_t span_of(const struct ctx_inquiry *inquiry) {
  const struct ctx_window *window = inquiry->dicer->window;
  uint64_t end = inquiry->lowest;
  CTX_EACH_IN(e, window) {
    if (ctx_is_studied(inquiry, e) && e->address + e->size > end)
      end = e->address + e->size;
  }
  return end - inquiry->lowest;
}

/* Any sweep of a large array would pass this test, so it needs a faster run to point to. */
double ctx_test_working_set(struct ctx_inquiry *inquiry) {
  uint64_t fast = inquiry->fast ? span_of(inquiry->fast) : 0, slow = fast ? span_of(inquiry) : 0;
  if (slow <= fast)
    return 0;
  struct ctx_attempt attempt =
      ctx_attempt(inquiry, (struct ctx_remedy){.kind = CTX_REMEDY_FOLD, .amount = fast});
  struct ctx_hypothesis *hypothesis = ctx_judge(inquiry, CTX_CAUSE_CAPACITY, &attempt);
  hypothesis->change = ctx_arena_format(
      inquiry->dicer->arena,
      "Work on %s in blocks of %'lu bytes, which is all that the fast run goes through; this run "
      "goes through %'lu or more.",
      ctx_inquiry_object(inquiry), fast, slow);
  return ctx_explained(hypothesis, &attempt);
}
