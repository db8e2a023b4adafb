#include "platform/clock.h"

#include "common/support/syscall.h"

#include <time.h>

enum { TYPICAL_TICK = 333 };

struct ctx_clock ctx_clock;

static int64_t nanoseconds(clockid_t clock) {
  struct timespec time = {0};
  ctx_syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t ctx_thread_cpu_time(void) { return nanoseconds(CLOCK_THREAD_CPUTIME_ID); }

struct moment {
  int64_t nanoseconds;
  uint64_t ticks;
};

/* The quickest of a few tries was not interrupted. */
static struct moment read_both(void) {
  struct moment best = {0};
  uint64_t quickest = UINT64_MAX;
  for (int i = 0; i < 3; i++) {
    uint64_t before = ctx_ticks();
    struct moment now = {nanoseconds(CLOCK_MONOTONIC), ctx_ticks()};
    if (now.ticks - before < quickest) {
      quickest = now.ticks - before;
      best = now;
    }
  }
  return best;
}

/* The counter may move in steps longer than a reading, so this is the least of several means. */
static uint64_t ticks_of_readings(int count) {
  enum { TRIES = 16 };
  uint64_t least = UINT64_MAX;
  for (int i = 0; i < TRIES; i++) {
    uint64_t first = ctx_ticks(), last = first;
    for (int j = 0; j < count; j++)
      last = ctx_ticks();
    least = last - first < least ? last - first : least;
  }
  return least;
}

void ctx_clock_init(void) {
  enum { READINGS = 64 };
  struct moment begin = read_both();
  uint64_t readings = ticks_of_readings(READINGS);
  struct moment end = read_both();
  ctx_clock.tick = end.nanoseconds > begin.nanoseconds && end.ticks > begin.ticks
                       ? (end.nanoseconds - begin.nanoseconds) * CTX_PER_NANOSECOND /
                             (int64_t)(end.ticks - begin.ticks)
                       : TYPICAL_TICK;
  ctx_clock.reading = (int64_t)readings * ctx_clock.tick / READINGS;
}
