#include "ctxsan/dice/inquiry.h"

enum { SAMPLES = 1 << 14, FEWEST_MISSES = 100 };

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

static void find_pattern(struct ctx_inquiry *inquiry) {
  struct ctx_arena *arena = inquiry->dicer->arena;
  const struct ctx_window *window = inquiry->dicer->window;
  struct poll steps = {0}, long_steps = {0};
  inquiry->block = busiest_block(inquiry);
  inquiry->object = window->blocks[inquiry->block].object;
  inquiry->lowest = UINT64_MAX;
  uint64_t own = 0, any = 0; /* The last addresses. */
  CTX_EACH_IN(e, window) {
    if (!ctx_is_studied(inquiry, e))
      continue;
    if (any && ctx_distance(e->address, any) > ctx_line_size(inquiry))
      vote(arena, &long_steps, ctx_distance(e->address, any));
    any = e->address;
    inquiry->lowest = any < inquiry->lowest ? any : inquiry->lowest;
    if (e->context != inquiry->context)
      continue;
    if (own && own != e->address && steps.count < SAMPLES) {
      vote(arena, &steps, ctx_distance(e->address, own));
      inquiry->element = common_divisor(inquiry->element, ctx_distance(e->address, own));
    }
    own = e->address;
    inquiry->size = e->size;
  }
  inquiry->stride = winner(arena, &steps, 0.6);
  inquiry->object_stride = winner(arena, &long_steps, 0.3);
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
      dicer->arena,
      "Replayed with the change, %'lu %s become %'lu, and the region takes %s less time.",
      inquiry->baseline.misses, is_branch ? "mispredictions" : "L1 misses", attempt->trial.misses,
      ctx_percent(dicer->arena, ctx_ratio(saved, ctx_cycles(work))));
  return hypothesis;
}

const char *ctx_inquiry_object(const struct ctx_inquiry *inquiry) {
  return inquiry->object ? ctx_object_text(&inquiry->dicer->printer, inquiry->object, false)
                         : "the data";
}
