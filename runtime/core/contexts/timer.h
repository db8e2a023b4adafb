/* timer.h: measures the CPU time of uninstrumented callees, which run at their own speed.
 *
 * The unit is a stretch: from a call, or a callback's return, to the next entry to instrumented
 * code. So a thread has one timer, and nothing nests. A context's first stretches are all timed,
 * and so are long ones; of the others, one is drawn from each batch and stands for it. */
#ifndef CTX_CORE_CONTEXTS_TIMER_H
#define CTX_CORE_CONTEXTS_TIMER_H

#include "core/base/common.h"

struct ctx_batch {
  uint8_t size, left, drawn;
  bool is_short; /* Its stretches are both short and frequent. */
};

/* The calls of one thread from one context to one callee. */
struct ctx_timing {
  uint32_t handle;
  uint32_t target;                    /* Its number, if the call is indirect. */
  const struct ctxsan_callee *callee; /* For a direct call, it goes with the caller's module. */
  struct ctx_batch calls, returns;
  bool calls_back, is_watched_heap, was_slow;
  bool is_followed; /* A call is in progress, and its end will be reported. */
  uint32_t thread;
  uint32_t scale; /* What the call in progress stands for in a sampled run. */
  /* Estimates for the whole run. Noise may take the time of short stretches below 0. */
  int64_t stretches, nanoseconds;
  int64_t unfinished; /* Stretches whose end was not seen, as with longjmp. */
  struct ctx_timing *next;
};

/* What a call that is timed now stands for, or 0 if none is to be. A rare or long direct call is
 * timed all through a sampled run, and an indirect one has a hook only while it is watched. */
extern CTX_HIDDEN struct ctx_timer_scales {
  uint32_t direct, indirect;
} ctx_timer_scales;

/* The newest first. */
extern struct ctx_timing *ctx_timings;

extern _Thread_local struct ctx_timer {
  struct ctx_timing *timing; /* Null unless it runs. */
  uint64_t start;
  int64_t weight, paused;
  uint32_t pauses;
  uint64_t check_ticks; /* When the thread's CPU time was last read. */
  int64_t check_time;
} ctx_timer;

/* The last thing before a call. If it returns true, ctx_timer_returned must follow the call. */
bool ctx_timer_calling(struct ctxsan_callee *callee, uint32_t handle, uint32_t target,
                       bool is_watched_heap);
void ctx_timer_returned(uint32_t handle, uint64_t ticks);

/* A callback begins, while the timer runs; and one returns to the call with this handle. */
void ctx_timer_called_back(void);
void ctx_timer_resume(uint32_t handle);

uint64_t ctx_timer_pause(void);
void ctx_timer_unpause(uint64_t paused);
CTX_INLINE void ctx_timer_leave_scope(const uint64_t *paused) {
  if (CTX_UNLIKELY(*paused))
    ctx_timer_unpause(*paused);
}

/* The rest of the block is our own work, which the plain build would not do. */
#define CTX_UNTIMED                                                                                \
  __attribute__((cleanup(ctx_timer_leave_scope))) const uint64_t untimed =                         \
      CTX_UNLIKELY(ctx_timer.timing) ? ctx_timer_pause() : 0

/* The nanoseconds that its calls take in the plain build. */
uint64_t ctx_timing_total(const struct ctx_timing *timing);

/* Call with the lock held. */
void ctx_timings_reset(void);

#endif
