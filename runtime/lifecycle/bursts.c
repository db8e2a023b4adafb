#include "lifecycle/bursts.h"

#include "core/base/options.h"
#include "core/contexts/samples.h"

enum {
  SHORTEST_BURST = 1 << 13,
  LONGEST_BURST = 1 << 25,
  GROWTH = 256, /* A period is at most this fraction of the run before it. */
  SHORTEST_LONG_BURST = 1 << 17,
  LONGEST_LONG_BURST = 1 << 30,
  LONG_GROWTH = 3,
  TIMED_PART = 32,
  SHORTEST_WINDOW = 1 << 15,
  GRANTS_IN_BURST = 4,
  LARGEST_GRANT = 1 << 16, /* Also how soon a long loop notices ctxsan_start in another thread. */
};

/* Stretches that take 1/ratio of the run. */
struct series {
  uint64_t ratio, shortest;
  uint64_t length, rest; /* Of the latest period's stretch, and of that period after it. */
  uint64_t elapsed;      /* At the end of that period. */
  uint64_t left;         /* At the next turn, of the stretch or of the wait for it. */
  bool is_on;
};

static _Alignas(64) int64_t left; /* Until the next turn. */
static _Alignas(64) int64_t least_grant = LARGEST_GRANT;
static struct series bursts, windows;
static uint64_t next_long, long_left, seed;

/* Seeded alike each time, so a run that repeats exactly is sampled alike. */
static uint64_t random_below(uint64_t bound) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (unsigned __int128)seed * bound >> 64;
}

static uint64_t grant_for(uint64_t burst) {
  return ctx_min(burst / GRANTS_IN_BURST, LARGEST_GRANT);
}

/* The wait runs to the end of one period, and on to the next one's stretch. */
static void begin_period(struct series *s) {
  s->length = ctx_min(ctx_max(s->elapsed / (s->ratio * GROWTH), s->shortest), LONGEST_BURST);
  s->length -= s->length % grant_for(s->length);
  s->elapsed += s->ratio * s->length;
  uint64_t idle = (s->ratio - 1) * s->length, before = random_below(idle);
  s->left = s->rest + before;
  s->rest = idle - before;
}

static void turn_if_due(struct series *s) {
  while (!s->left)
    if ((s->is_on = !s->is_on))
      s->left = s->length;
    else
      begin_period(s);
}

static int64_t take_until_next_turn(void) {
  uint64_t length = ctx_min(ctx_min(bursts.left, windows.left), long_left ? long_left : UINT64_MAX);
  bursts.left -= length;
  windows.left -= length;
  long_left -= long_left ? length : 0;
  CTX_STORE(least_grant, grant_for(bursts.length));
  return length;
}

void ctx_bursts_init(void) {
  uint64_t ratio = ctx_options.sample;
  if (ratio == 1)
    return;
  next_long = ratio * SHORTEST_LONG_BURST;
  bursts = (struct series){.ratio = ctx_short_ratio(), .shortest = SHORTEST_BURST};
  windows = (struct series){.ratio = ctx_min(ratio, TIMED_PART), .shortest = SHORTEST_WINDOW};
  begin_period(&bursts);
  begin_period(&windows);
  left = take_until_next_turn();
}

struct ctx_timer_scales ctx_bursts_timer_scales(void) {
  if (ctx_options.sample == 1)
    return (struct ctx_timer_scales){1, 1};
  return (struct ctx_timer_scales){windows.is_on ? windows.ratio : 0,
                                   bursts.is_on ? bursts.ratio : 0};
}

/* A grant may straddle the start or the end of a burst. The two errors cancel if it is as long at
 * both, so it is larger only while no turn is near. */
int64_t ctx_bursts_grant(void) {
  enum { FAR = 16 };
  int64_t least = CTX_LOAD(least_grant), part = CTX_LOAD(left) / FAR;
  return part > least ? (int64_t)ctx_min(part, LARGEST_GRANT) : least;
}

/* Some loops stop just short of a grant and some just past it, and their bursts must be as long. */
static bool is_due(int64_t work_left) { return work_left < CTX_LOAD(least_grant) / 2; }

bool ctx_bursts_spend(int64_t work) {
  ctx_samples_spend(work);
  return is_due(CTX_ADD(left, -work) - work);
}

/* The short bursts keep their schedule under a long one. */
void ctx_bursts_turn(void (*apply)(void)) {
  if (!is_due(CTX_LOAD(left)))
    return;
  turn_if_due(&bursts);
  turn_if_due(&windows);
  if (!long_left && bursts.is_on && bursts.elapsed >= next_long) {
    long_left = ctx_min(bursts.elapsed / ctx_options.sample, LONGEST_LONG_BURST);
    next_long = LONG_GROWTH * bursts.elapsed;
  }
  enum ctx_stage stage = long_left ? CTX_LONG_BURST : bursts.is_on ? CTX_SHORT_BURST : CTX_IN_GAP;
  if (stage != ctx_stage)
    ctx_samples_begin(stage, long_left ? long_left : bursts.left);
  apply();
  CTX_STORE(left, take_until_next_turn());
}
