#include "lifecycle/bursts.h"

#include "core/base/options.h"
#include "core/contexts/samples.h"

enum {
  SHORTEST_BURST = 1 << 13,
  LONGEST_BURST = 1 << 25,
  GROWTH = 128, /* A period is at most this fraction of the run before it. */
  SHORTEST_LONG_BURST = 1 << 16,
  LONGEST_LONG_BURST = 1 << 30,
  LONG_GROWTH = 3,
  GRANTS_IN_BURST = 4,
  LARGEST_GRANT = 1 << 16, /* Also how soon a long loop notices ctxsan_start in another thread. */
};

static _Alignas(64) int64_t left; /* Until the next turn. */
/* A grant may straddle the start or the end of a burst. The two errors cancel, since it is as long
 * in a gap as in a burst. */
static _Alignas(64) int64_t grant = LARGEST_GRANT;
static uint64_t elapsed, burst, after_burst, next_long, seed;
static uint64_t short_left, long_left; /* After `left`: of this gap or short burst, and long one. */
static bool in_short;

/* Seeded alike each time, so a run that repeats exactly is sampled alike. */
static uint64_t random_below(uint64_t bound) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (unsigned __int128)seed * bound >> 64;
}

/* The gap runs from the last burst to the end of its period, and on to the next period's burst. */
static uint64_t next_gap(void) {
  uint64_t ratio = ctx_options.sample, rest = after_burst;
  burst = ctx_min(ctx_max(elapsed / (ratio * GROWTH), SHORTEST_BURST), LONGEST_BURST);
  CTX_STORE(grant, ctx_min(burst / GRANTS_IN_BURST, LARGEST_GRANT));
  burst -= burst % grant;
  elapsed += ratio * burst;
  uint64_t before = random_below((ratio - 1) * burst);
  after_burst = (ratio - 1) * burst - before;
  return rest + before;
}

void ctx_bursts_init(void) {
  next_long = ctx_options.sample * SHORTEST_LONG_BURST;
  in_short = ctx_options.sample == 1;
  if (!in_short)
    left = next_gap();
}

int64_t ctx_bursts_grant(void) { return CTX_LOAD(grant); }

bool ctx_bursts_spend(int64_t work) {
  ctx_samples_spend(work);
  return CTX_ADD(left, -work) <= work;
}

bool ctx_in_short_burst(void) { return in_short; }

/* The short bursts keep their schedule under a long one. */
void ctx_bursts_turn(void (*apply)(void)) {
  if (CTX_LOAD(left) > 0)
    return;
  if (!short_left) {
    in_short = !in_short;
    short_left = in_short ? burst : next_gap();
  }
  if (!long_left && in_short && elapsed >= next_long) {
    long_left = ctx_min(elapsed / ctx_options.sample, LONGEST_LONG_BURST);
    next_long = LONG_GROWTH * elapsed;
  }
  ctx_samples_begin(long_left  ? CTX_LONG_BURST
                    : in_short ? CTX_SHORT_BURST
                               : CTX_IN_GAP,
                    long_left ? long_left : short_left);
  uint64_t length = long_left ? ctx_min(long_left, short_left) : short_left;
  short_left -= length;
  long_left -= long_left ? length : 0;
  apply();
  CTX_STORE(left, length);
}
