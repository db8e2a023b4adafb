/* reset.c: zeroes the counts from another thread.
 *
 * Threads count with plain adds, so one that is in the middle of an add would put its old count
 * back. A process that is idle is zeroed as it stands, and keeps its history. If anything counts
 * meanwhile, watching pauses, which forgets the history as any gap does, and it is zeroed again. */
#include "lifecycle/control/control.h"

#include "common/support/channel.h"
#include "common/support/syscall.h"
#include "core/base/lock.h"
#include "core/base/watch.h"
#include "core/clients/rows.h"
#include "core/contexts/retired.h"
#include "core/contexts/tree.h"
#include "lifecycle/run/run.h"

#include <time.h>

enum { MILLISECOND = 1000000, LONGEST_WAIT_MS = 2000 };

/* The encoding of pthread_getcpuclockid. A thread that has gone has no time. */
static uint64_t time_run(int32_t id) {
  enum { OF_THREAD = 6, ID_SHIFT = 3 };
  struct timespec time = {0};
  ctx_syscall(SYS_clock_gettime, (int32_t)(~(uint32_t)id << ID_SHIFT | OF_THREAD), &time);
  return (uint64_t)time.tv_sec * 1000 * MILLISECOND + (uint64_t)time.tv_nsec;
}

static void nap(void) { ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = MILLISECOND}); }

/* A thread looks at its module's mode far more often than once in a millisecond of its own time.
 * Records are never unlinked, so the list needs no lock, for which a thread might be waiting. */
void ctx_control_settle(void) {
  nap();
  unsigned waited = 0;
  for (struct ctx_thread *thread = CTX_LOAD(ctx_threads); thread; thread = thread->next) {
    int32_t id = CTX_LOAD(thread->id);
    uint64_t before = id > 0 ? time_run(id) : 0;
    while (before && ctx_task_state(id) == 'R' && time_run(id) - before < MILLISECOND &&
           waited++ < LONGEST_WAIT_MS)
      nap();
  }
}

static void zero(void) {
  ctx_lock();
  ctx_threads_reset();
  ctx_rows_reset();
  ctx_run_restart();
  ctx_watch.has_gaps = true;
  ctx_unlock();
}

static bool has_counted(void) {
  bool any = false;
  ctx_lock();
  for (struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    for (struct ctx_frame *frame = CTX_LOAD(thread->frames); frame && !any; frame = frame->next)
      any = ctx_frame_has_run(frame);
  any |= ctx_retired != NULL;
  ctx_unlock();
  return any;
}

void ctx_control_reset(void) {
  zero();
  ctx_control_settle();
  if (!has_counted())
    return;
  ctx_watch_pause(true);
  ctx_control_settle();
  zero();
  ctx_watch_pause(false);
}
