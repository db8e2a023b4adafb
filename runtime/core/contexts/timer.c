#include "core/contexts/timer.h"

#include "common/support/map.h"
#include "core/contexts/tree.h"
#include "platform/clock.h"

enum {
  /* A batch is at most this part of the stretches before it, and lasts about this long. */
  GROWTH = 16,
  BATCH_NANOSECONDS = 10000,
  LARGEST_BATCH = 128,
  SHORT_BATCH = 16,
  /* The counter goes on while a thread sleeps or waits for a processor. A stretch long enough for
   * that is timed by the kernel, from a reading that is too recent to hide a time slice. */
  LONG_NANOSECONDS = 10000,
  RECENT_NANOSECONDS = 250000,
  /* The hooks' own instructions within a stretch, and around a pause. */
  HOOK_PICOSECONDS = 4000,
  PAUSE_PICOSECONDS = 2000,
  /* A long stretch may allocate millions of blocks: after this many pauses, one in so many counts.
   */
  PAUSE_BATCH = 17,
};

struct ctx_timer_scales ctx_timer_scales;
struct ctx_timing *ctx_timings;
_Thread_local struct ctx_timer ctx_timer;

/* The counters of two processors may disagree, and a forbidden one is 0. */
static int64_t picoseconds(uint64_t from, uint64_t to) {
  return to > from
             ? (int64_t)ctx_min(to - from, INT64_MAX / ctx_max(ctx_clock.tick, 1)) * ctx_clock.tick
             : 0;
}

static void check_cpu_time(void) {
  ctx_timer.check_time = ctx_thread_cpu_time();
  ctx_timer.check_ticks = ctx_ticks();
}

CTX_INLINE void start(struct ctx_timing *timing, struct ctx_batch batch) {
  /* The kernel may switch threads at this call. A short stretch would then find its caches cold. */
  if (!batch.is_short &&
      picoseconds(ctx_timer.check_ticks, ctx_ticks()) / CTX_PER_NANOSECOND > RECENT_NANOSECONDS)
    check_cpu_time();
  ctx_timer.weight = (int64_t)batch.size * timing->scale;
  ctx_timer.paused = ctx_timer.pauses = 0;
  ctx_timer.start = UINT64_MAX; /* A signal handler that comes now finds that no time has passed. */
  CTX_STORE(ctx_timer.timing, timing);
  ctx_timer.start = ctx_ticks();
}

/* An allocator's quick path measures several times too long, since our own work on each block takes
 * its caches and predictors. Among many quick calls, one slow call alone was an interruption. */
static int64_t heap_time(struct ctx_timing *timing, int64_t elapsed) {
  enum { QUICK_PICOSECONDS = 30000, SLOW_PICOSECONDS = 700000 };
  bool may_be_slow = timing->was_slow || !timing->calls.is_short;
  timing->was_slow = elapsed > SLOW_PICOSECONDS;
  return (timing->was_slow && may_be_slow) || elapsed < QUICK_PICOSECONDS ? elapsed
                                                                          : QUICK_PICOSECONDS;
}

static void stop(uint32_t handle, uint64_t ticks) {
  struct ctx_timer timer = ctx_timer;
  CTX_STORE(ctx_timer.timing, NULL);
  if (!timer.timing)
    return;
  if (timer.timing->handle != handle) { /* The callee threw, or jumped away. */
    timer.timing->unfinished += timer.weight;
    return;
  }
  int64_t elapsed = picoseconds(timer.start, ticks);
  if (elapsed / CTX_PER_NANOSECOND > LONG_NANOSECONDS) {
    check_cpu_time();
    int64_t used = ctx_timer.check_time - timer.check_time -
                   picoseconds(timer.check_ticks, timer.start) / CTX_PER_NANOSECOND;
    if (!ctx_timer.check_time) /* It may have been asleep. */
      used = LONG_NANOSECONDS;
    if (used < elapsed / CTX_PER_NANOSECOND)
      elapsed = used * CTX_PER_NANOSECOND;
    if (elapsed < timer.paused)
      elapsed = timer.paused;
  }
  elapsed -= timer.paused + ctx_clock.reading + HOOK_PICOSECONDS;
  if (timer.timing->is_watched_heap)
    elapsed = heap_time(timer.timing, elapsed);
  timer.timing->nanoseconds += elapsed / CTX_PER_NANOSECOND * timer.weight +
                               elapsed % CTX_PER_NANOSECOND * timer.weight / CTX_PER_NANOSECOND;
  timer.timing->stretches += timer.weight;
}

CTX_NOINLINE static void begin_batch(const struct ctx_timing *timing, struct ctx_batch *batch) {
  int64_t stretches = CTX_LOAD(timing->stretches); /* Another thread may reset it. */
  int64_t mean = stretches ? timing->nanoseconds / stretches : 0;
  stretches += timing->unfinished;
  uint64_t size = ctx_min(stretches / GROWTH, LARGEST_BATCH);
  size = mean > 0 ? ctx_min(size, BATCH_NANOSECONDS / mean) : size;
  bool is_short = size >= SHORT_BATCH;
  /* An interruption counts as many times as its stretch does, so sampling must not add to that. */
  size = ctx_max(size / timing->scale, 1);
  uint64_t drawn = (ctx_hash(ctx_hash(0, stretches), timing->handle) >> 32) % size;
  *batch = (struct ctx_batch){size, size, drawn, is_short};
}

CTX_INLINE bool is_drawn(const struct ctx_timing *timing, struct ctx_batch *batch) {
  if (CTX_UNLIKELY(!batch->left))
    begin_batch(timing, batch);
  return --batch->left == batch->drawn;
}

/* The handle alone is the key of its latest callee. A record outlives its thread. */
CTX_NOINLINE static struct ctx_timing *find_timing(struct ctx_thread *thread,
                                                   const struct ctxsan_callee *callee,
                                                   uint32_t handle, uint32_t target) {
  uint64_t key = ctx_pair(target, handle);
  struct ctx_timing *timing = (struct ctx_timing *)ctx_table_get(&thread->timings, key);
  if (!timing || timing->target != target || timing->thread != thread->number) {
    if (!ctx_table_at(&thread->timings, key) ||
        !(timing = ctx_pool_take(&thread->pool, sizeof *timing)))
      return NULL;
    *timing = (struct ctx_timing){handle, target, callee, .thread = thread->number, .scale = 1};
    timing->next = CTX_LOAD(ctx_timings);
    while (!CTX_SWAP_IF(ctx_timings, &timing->next, timing))
      ;
    ctx_table_set(&thread->timings, key, (uintptr_t)timing);
  }
  ctx_table_set(&thread->timings, handle, (uintptr_t)timing);
  return timing;
}

CTX_INLINE struct ctx_timing *latest_timing(uint32_t handle) {
  return (struct ctx_timing *)ctx_table_get(&ctx_thread()->timings, handle);
}

/* A library may jump to an instrumented function, whose later entries then have no hook. */
static bool enters_unseen(const struct ctx_timing *timing) {
  const struct ctx_frame *frame = timing->target ? NULL : ctx_frame_of(timing->handle);
  const struct ctxsan_frame *child =
      frame ? frame->slots[timing->handle - frame->shared.base] : NULL;
  return child && child->key;
}

bool ctx_timer_calling(struct ctxsan_callee *callee, uint32_t handle, uint32_t target,
                       bool is_watched_heap) {
  if (CTX_UNLIKELY(ctx_timer.timing))
    ctx_timer.timing->unfinished += ctx_timer.weight;
  ctx_timer.timing = NULL;
  uint32_t scale = target                                   ? CTX_LOAD(ctx_timer_scales.indirect)
                   : callee->mask & CTXSAN_MODE_TIMING_GAPS ? 1
                                                            : CTX_LOAD(ctx_timer_scales.direct);
  if (!scale)
    return false;
  struct ctx_thread *thread = ctx_thread();
  struct ctx_timing *timing = handle ? latest_timing(handle) : NULL;
  if (CTX_UNLIKELY(!timing || timing->target != target || timing->thread != thread->number) &&
      !(handle && (timing = find_timing(thread, callee, handle, target))))
    return false;
  timing->scale = scale;
  if (CTX_LIKELY(!is_drawn(timing, &timing->calls)) || enters_unseen(timing))
    return timing->is_followed = timing->calls_back;
  /* A rare or long call must not be left to chance, but a sample has enough of the others. */
  if (timing->calls.is_short && callee->mask & CTXSAN_MODE_TIMING_GAPS)
    callee->mask &= ~CTXSAN_MODE_TIMING_GAPS;
  timing->is_followed = true;
  timing->is_watched_heap = is_watched_heap;
  start(timing, timing->calls);
  return true;
}

void ctx_timer_returned(uint32_t handle, uint64_t ticks) {
  stop(handle, ticks);
  struct ctx_timing *timing = latest_timing(handle);
  if (timing)
    timing->is_followed = false;
}

void ctx_timer_called_back(void) {
  uint64_t ticks = ctx_ticks();
  stop(ctx_call_handle(__ctxsan_tls.call), ticks);
}

void ctx_timer_resume(uint32_t handle) {
  struct ctx_timing *timing = handle ? latest_timing(handle) : NULL;
  if (!timing)
    return;
  timing->calls_back = true;
  if (timing->is_followed && is_drawn(timing, &timing->returns))
    start(timing, timing->returns);
}

uint64_t ctx_timer_pause(void) {
  uint32_t count = ++ctx_timer.pauses;
  return count <= PAUSE_BATCH || count % PAUSE_BATCH == 0 ? ctx_ticks() : 0;
}

void ctx_timer_unpause(uint64_t paused) {
  int64_t length = picoseconds(paused, ctx_ticks());
  ctx_timer.paused += length + ctx_clock.reading + PAUSE_PICOSECONDS;
  /* A long one is a large block's, or an interruption, and says nothing of the others. */
  if (ctx_timer.pauses > PAUSE_BATCH && length / CTX_PER_NANOSECOND < LONG_NANOSECONDS)
    ctx_timer.paused += (PAUSE_BATCH - 1) * (length - ctx_clock.reading);
}

/* A stretch is timed alone, but in the plain build its ends overlap with the code around it. */
uint64_t ctx_timing_total(const struct ctx_timing *timing) {
  enum { OVERLAP_NANOSECONDS = 14, LEAST_FIFTHS = 2 };
  int64_t stretches = timing->stretches, alone = timing->nanoseconds;
  int64_t total = alone - stretches * OVERLAP_NANOSECONDS, least = alone / 5 * LEAST_FIFTHS;
  total = total > least ? total : least;
  return total > stretches ? total : stretches;
}

void ctx_timings_reset(void) {
  ctx_timer = (struct ctx_timer){0}; /* A forked child's CPU time begins again. */
  for (struct ctx_timing *timing = CTX_LOAD(ctx_timings); timing; timing = timing->next) {
    timing->stretches = timing->nanoseconds = timing->unfinished = 0;
    timing->calls.left = timing->returns.left = 0;
  }
}
