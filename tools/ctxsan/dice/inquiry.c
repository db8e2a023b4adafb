#include "ctxsan/dice/inquiry.h"

enum { SAMPLES = 1 << 14, FEWEST_MISSES = 100, MOST_STREAMS = 16 };

/* A change must save this much of its region's own time to count at all. */
static const double least_local_gain = 0.1;

/* The commonest of the first few thousand values. */
struct poll {
  struct ctx_map votes;
  uint64_t count, winner, winner_votes;
};

static void vote(struct ctx_arena *arena, struct poll *poll, uint64_t value) {
  if (poll->count == SAMPLES)
    return;
  poll->count++;
  uint64_t votes = ++*ctx_map_at(arena, &poll->votes, value);
  if (votes > poll->winner_votes) {
    poll->winner = value;
    poll->winner_votes = votes;
  }
}

static uint64_t winner(struct ctx_arena *arena, struct poll *poll, double least_share) {
  ctx_map_free(arena, &poll->votes);
  return (double)poll->winner_votes >= least_share * (double)poll->count ? poll->winner : 0;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

/* The one in which the site moves most. Unoptimised code loads a variable and what it points to at
 * one place, and only one of them moves. */
static uint32_t busiest_block(const struct ctx_inquiry *inquiry) {
  struct ctx_arena *arena = inquiry->dicer->arena;
  struct poll blocks = {0};
  uint64_t last[CTX_WINDOW_BLOCKS] = {0};
  CTX_EACH_IN(e, inquiry->dicer->window) {
    if (e->context == inquiry->context && e->address != last[e->block]) {
      vote(arena, &blocks, e->block);
      last[e->block] = e->address;
    }
  }
  return (uint32_t)winner(arena, &blocks, 0);
}

/* One place in the source may be several accesses that take turns: those of a macro, or all those
 * of a Fortran statement. Each then keeps a stride from its own last turn. */
static void find_stride(struct ctx_inquiry *inquiry, const uint64_t *addresses, size_t count) {
  struct ctx_arena *arena = inquiry->dicer->arena;
  for (size_t i = 1; i < count; i++)
    inquiry->element =
        common_divisor(inquiry->element, ctx_distance(addresses[i], addresses[i - 1]));
  for (uint32_t streams = 1; streams <= MOST_STREAMS && !inquiry->stride; streams++) {
    struct poll steps = {0};
    for (size_t i = streams; i < count; i++)
      vote(arena, &steps, ctx_distance(addresses[i], addresses[i - streams]));
    uint64_t stride = winner(arena, &steps, 0.6);
    /* Copies of one access, which unrolling left out of order, fill their stride between them. */
    inquiry->stride = stride == streams * inquiry->element ? inquiry->element : stride;
    inquiry->takes_turns = stride && streams > 1;
  }
}

static void find_pattern(struct ctx_inquiry *inquiry) {
  struct ctx_arena *arena = inquiry->dicer->arena;
  const struct ctx_window *window = inquiry->dicer->window;
  inquiry->block = busiest_block(inquiry);
  inquiry->object = window->blocks[inquiry->block].object;
  inquiry->lowest = UINT64_MAX;
  struct poll long_steps = {0};
  uint64_t *own = CTX_NEW(arena, uint64_t, SAMPLES), last = 0;
  size_t count = 0;
  CTX_EACH_IN(e, window) {
    if (!ctx_is_studied(inquiry, e))
      continue;
    if (last && ctx_distance(e->address, last) > ctx_line_size(inquiry))
      vote(arena, &long_steps, ctx_distance(e->address, last));
    last = e->address;
    inquiry->lowest = last < inquiry->lowest ? last : inquiry->lowest;
    if (e->context != inquiry->context)
      continue;
    if (count < SAMPLES && (!count || own[count - 1] != e->address))
      own[count++] = e->address;
    inquiry->size = e->size;
  }
  find_stride(inquiry, own, count);
  inquiry->object_stride = winner(arena, &long_steps, 0.3);
  ctx_arena_release(arena, own, SAMPLES, sizeof *own);
}

void ctx_inquiry_begin(struct ctx_inquiry *inquiry, struct ctx_dicer *dicer, uint32_t region,
                       bool branches) {
  const struct ctx_survey *survey = &dicer->survey;
  *inquiry = (struct ctx_inquiry){.dicer = dicer,
                                  .region = region,
                                  .work = &survey->regions[region].work,
                                  .most_saved = dicer->cycles};
  double worst = -1;
  for (uint32_t i = 0; i < dicer->view.profile->context_count; i++) {
    const struct ctx_work *site = &survey->sites[i];
    double lost = branches ? ctx_misprediction_cycles(site) : ctx_stall_cycles(site);
    if (survey->region_of[i] == region && (branches ? site->branches : site->accesses) &&
        lost > worst) {
      worst = lost;
      inquiry->context = i;
    }
  }
  ctx_window_load(dicer->window, region, branches);
  inquiry->baseline = ctx_window_try(dicer->window, dicer->window->events, region);
  if (!branches)
    find_pattern(inquiry);
}

struct ctx_attempt ctx_attempt(const struct ctx_inquiry *inquiry, struct ctx_remedy remedy) {
  struct ctx_window *window = inquiry->dicer->window;
  remedy.region = inquiry->region;
  remedy.context = inquiry->context;
  remedy.object = inquiry->object;
  remedy.is_small = !window->blocks[inquiry->block].bounds.size;
  remedy.base = inquiry->lowest;
  struct ctx_trial trial =
      ctx_window_try(window, ctx_remedy_apply(window, &remedy), inquiry->region);
  double own = inquiry->baseline.region - trial.region, all = inquiry->baseline.all - trial.all;
  double saved = all < own ? all : own;
  return (struct ctx_attempt){remedy, trial,
                              saved > 0 ? ctx_ratio(saved, inquiry->baseline.region) : 0};
}

void ctx_improve(const struct ctx_inquiry *inquiry, struct ctx_attempt *best,
                 struct ctx_remedy remedy) {
  struct ctx_attempt attempt = ctx_attempt(inquiry, remedy);
  if (!best->remedy.kind || attempt.saved > best->saved + 0.03)
    *best = attempt;
}

static const char *outcome_text(const struct ctx_inquiry *inquiry,
                                const struct ctx_attempt *attempt, bool is_branch) {
  uint64_t before = inquiry->baseline.misses, after = attempt->trial.misses;
  /* If far more is saved than the misses that are gone, it is saved at an outer level. */
  bool is_outer = !is_branch && ctx_share(after, before) > 1 - attempt->saved / 4;
  return ctx_arena_format(
      inquiry->dicer->arena, "%'lu %s become %'lu%s", before,
      is_branch ? "mispredictions" : "L1 misses", after,
      is_outer && attempt->saved >= least_local_gain ? ", but fewer of them miss further out" : "");
}

struct ctx_hypothesis *ctx_judge(const struct ctx_inquiry *inquiry, enum ctx_cause cause,
                                 const struct ctx_attempt *attempt) {
  struct ctx_dicer *dicer = inquiry->dicer;
  const struct ctx_work *work = inquiry->work;
  bool is_branch = cause == CTX_CAUSE_BRANCH;
  double lost = is_branch ? ctx_misprediction_cycles(work) : ctx_stall_cycles(work);
  double saved = attempt->saved * lost, most = inquiry->most_saved;
  /* One pass that fills an array is no reason to change how the array is laid out. */
  if (!is_branch && cause != CTX_CAUSE_LATENCY && lost - (double)work->stalls.cold < most)
    most = lost - (double)work->stalls.cold;
  saved = saved < most ? saved : most;

  struct ctx_hypothesis *hypothesis =
      CTX_PUSH(dicer->arena, dicer->hypotheses, dicer->hypothesis_count);
  *hypothesis = (struct ctx_hypothesis){.cause = cause,
                                        .region = inquiry->region,
                                        .context = inquiry->context,
                                        .object = inquiry->object,
                                        .state = inquiry->state,
                                        .saved = saved,
                                        .remedy = attempt->remedy};
  if (inquiry->baseline.misses < FEWEST_MISSES) {
    hypothesis->verdict = CTX_INCONCLUSIVE;
    hypothesis->evidence = "Too little of the region could be replayed to tell.";
    return hypothesis;
  }
  hypothesis->verdict = saved >= least_local_gain * ctx_cycles(work) ? CTX_CONFIRMED : CTX_REJECTED;
  hypothesis->evidence = ctx_arena_format(
      dicer->arena, "Replayed with the change, %s, and the region takes %s less time.",
      outcome_text(inquiry, attempt, is_branch),
      ctx_percent(dicer->arena, ctx_ratio(saved, ctx_cycles(work))));
  return hypothesis;
}

const char *ctx_inquiry_object(const struct ctx_inquiry *inquiry) {
  return inquiry->object ? ctx_object_text(&inquiry->dicer->printer, inquiry->object, false)
                         : "the data";
}
