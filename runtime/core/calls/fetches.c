/* fetches.c: tells clients which of the plain build's code would run.
 *
 * Uninstrumented code has no hooks. So now and then a call to it is stepped through in a copy of
 * the process, and the later calls from that site take turns at the lines that those samples ran.
 */
#include "common/support/pages.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/pool.h"
#include "core/base/process.h"
#include "core/base/watch.h"
#include "core/calls/layout.h"
#include "core/clients/clients.h"
#include "core/contexts/timer.h"
#include "core/modules/marks.h"
#include "platform/cfi.h"
#include "platform/clock.h"
#include "platform/stepper.h"
#include "platform/unwind.h"

#include <string.h>

enum {
  /* A site is sampled at this call, and then each time that its count has grown by this factor. */
  FIRST_SAMPLE = 1 << 8,
  SAMPLE_GROWTH = 1 << 4,
  MOST_LINES = 510,
  MOST_STEPS = 1 << 12,
  MOST_STEPS_IN_OLD_LINES = 1 << 8, /* A long loop, or a string instruction, ends the sample. */
  /* The copies may take so long, and then this part of the thread's time. */
  FREE_NANOSECONDS = 500000000,
  SHARE_OF_TIME = 8,
};

/* A site's samples form a ring. */
struct sample {
  struct sample *next;
  uint64_t callee;
  uint32_t count, lines[]; /* In the order of their last use. */
};

struct notes {
  uint32_t steps, last_new_step, count, lines[MOST_LINES];
};

void ctxsan_stamp_fetches(uint64_t *stamps) {
  const struct ctx_listener *first = ctx_first_listener[CTX_EVENT_on_fetch];
  __ctxsan_tls.stamps = first && !first->next[CTX_EVENT_on_fetch] ? stamps : NULL;
}

CTXSAN_HOOK void __ctxsan_fetch(uint64_t address, uint64_t size, uint32_t handle) {
  struct ctxsan_fetch fetch = {address, size, __ctxsan_tls.fetch_time += CTXSAN_FETCH_TICK, handle};
  if (CTX_WANTS(on_fetch))
    CTX_DELIVER(on_fetch, &fetch);
}

/* Hooks and interceptors would take steps, and call libc themselves. */
static void stop_watching(void) {
  ctx_running = ctx_watch.accesses = false;
  ctx_watch.timing = ctx_clients.events = 0;
  ctx_timer.timing = NULL;
  for (const struct ctx_module *module = ctx_modules; module; module = module->next)
    if (module->state)
      module->state->watching = module->state->mode = 0;
}

/* A sample ends with the call's return, or with its first callback. */
static bool visit(void *data, uintptr_t pc) {
  struct notes *notes = data;
  if (++notes->steps > MOST_STEPS || notes->steps - notes->last_new_step > MOST_STEPS_IN_OLD_LINES)
    return false;
  if (ctx_returns_to_runtime(pc + 1))
    return true;
  uintptr_t function = ctx_cfi_function(pc);
  if (function ? ctx_is_instrumented((const void *)function) : ctx_module_at(pc) != NULL)
    return !notes->count;
  uint32_t line = (CTX_LIBRARY_CODE + pc % CTX_LIBRARY_CODE) / CTXSAN_CODE_LINE, i = 0;
  while (i < notes->count && notes->lines[i] != line)
    i++;
  if (i == notes->count) {
    notes->count++;
    notes->last_new_step = notes->steps;
  }
  for (; i + 1 < notes->count; i++)
    notes->lines[i] = notes->lines[i + 1];
  notes->lines[i] = line;
  return notes->count < MOST_LINES;
}

static void keep(struct ctxsan_library_call *site, uint64_t callee, const struct notes *notes) {
  static struct ctx_pool pool;
  size_t size = notes->count * sizeof *notes->lines;
  ctx_lock();
  struct sample *sample = ctx_pool_take(&pool, sizeof *sample + size), *last = site->samples;
  if (sample) {
    *sample = (struct sample){last ? last->next : sample, callee, notes->count};
    memcpy(sample->lines, notes->lines, size);
    if (last)
      CTX_STORE(last->next, sample);
    CTX_STORE(site->samples, sample);
  }
  ctx_unlock();
}

/* False in the copy. */
CTX_NOINLINE static bool take_sample(struct ctxsan_library_call *site, uint64_t callee) {
  static _Thread_local int64_t spent;
  struct ctx_stepper stepper = {stop_watching, visit, .notes_size = sizeof(struct notes)};
  if (spent < FREE_NANOSECONDS + ctx_thread_cpu_time() / SHARE_OF_TIME)
    ctx_step_ahead(&stepper);
  if (!ctx_running)
    return false;
  spent += stepper.nanoseconds;
  struct notes *notes = stepper.notes;
  if (notes && notes->steps)
    keep(site, callee, notes);
  else if (!site->samples)
    CTX_LOSE(libraries);
  if (notes)
    ctx_pages_unmap(notes, sizeof *notes);
  return true;
}

CTX_INLINE void replay(const struct sample *sample, uint32_t handle) {
  enum { CHUNKS = CTXSAN_CODE_LINE / CTXSAN_CODE_CHUNK };
  uint64_t *stamps = __ctxsan_tls.stamps;
  for (const uint32_t *line = sample->lines; line < sample->lines + sample->count; line++)
    if (CTX_LIKELY(stamps && stamps[(size_t)*line * CHUNKS]))
      stamps[(size_t)*line * CHUNKS] = __ctxsan_tls.fetch_time += CTXSAN_FETCH_TICK;
    else
      __ctxsan_fetch((uint64_t)*line * CTXSAN_CODE_LINE, CTXSAN_CODE_LINE, handle);
}

static bool is_instrumented(uint64_t callee) {
  return callee & CTXSAN_SYMBOL_KEY ? ctx_layout_defines(callee)
                                    : ctx_is_instrumented((const void *)callee);
}

/* Threads that share a site may lose a few of its counts, which does no harm. */
CTXSAN_HOOK void __ctxsan_fetch_callee(struct ctxsan_library_call *site, uint64_t callee,
                                       uint32_t handle) {
  if (!CTX_WANTS(on_fetch))
    return;
  struct sample *first = CTX_LOAD(site->samples), *sample = first;
  if (!(first && first->callee == callee) && (!CTX_CAN_STEP || is_instrumented(callee))) {
    if (!site->instrumented)
      site->instrumented = callee;
    return;
  }
  if (CTX_UNLIKELY(++site->calls / SAMPLE_GROWTH >=
                   ctx_max(site->last_sampled, FIRST_SAMPLE / SAMPLE_GROWTH))) {
    site->last_sampled = site->calls;
    if (!take_sample(site, callee))
      return;
  }
  if (!first)
    return;
  do
    sample = CTX_LOAD(sample->next);
  while (sample->callee != callee && sample != first);
  if (sample->callee == callee) {
    CTX_STORE(site->samples, sample);
    replay(sample, handle);
  }
}
