#include "lifecycle/bursts.h"

#include "core/base/common.h"
#include "core/base/options.h"

enum {
  SHORTEST_BURST = 1 << 14,
  LONGEST_BURST = 1 << 25,
  GROWTH = 32,             /* A period is at most this fraction of the run before it. */
  LEAST_GRANT = 1 << 8,    /* More than any one tick's work. */
  LARGEST_GRANT = 1 << 16, /* Also how soon a long loop notices ctxsan_start in another thread. */
};

static _Alignas(64) int64_t left; /* Of this burst or gap. */
static uint64_t elapsed, burst, after_burst, seed;
static bool in_burst = true;

/* Seeded alike each time, so a run that repeats exactly is sampled alike. */
static uint64_t random_below(uint64_t bound) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (unsigned __int128)seed * bound >> 64;
}

/* The gap runs from the last burst to the end of its period, and on to the next period's burst. */
static uint64_t next_gap(void) {
  uint64_t sample = ctx_options.sample, rest = after_burst;
  burst = ctx_min(ctx_max(elapsed / (sample * GROWTH), SHORTEST_BURST), LONGEST_BURST);
  elapsed += sample * burst;
  uint64_t before = random_below((sample - 1) * burst);
  after_burst = (sample - 1) * burst - before;
  return rest + before;
}

void ctx_bursts_init(void) {
  if (ctx_options.sample > 1)
    ctx_bursts_turn();
}

bool ctx_in_burst(void) { return in_burst; }

int64_t ctx_bursts_grant(void) {
  int64_t work = ctx_options.sample > 1 ? CTX_LOAD(left) : LARGEST_GRANT;
  return work < LEAST_GRANT ? LEAST_GRANT : (int64_t)ctx_min(work, LARGEST_GRANT);
}

bool ctx_bursts_spend(int64_t work) { return CTX_ADD(left, -work) <= work; }

bool ctx_bursts_turn(void) {
  if (CTX_LOAD(left) > 0)
    return false;
  in_burst = !in_burst;
  CTX_STORE(left, in_burst ? burst : next_gap());
  return true;
}
