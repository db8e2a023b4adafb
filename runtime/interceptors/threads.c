/* threads.c: links a new thread to the call that created it.
 * The start routine is reached by a jump, so no frame of ours is left under it. */
#include "core/lifecycle.h"
#include "interceptors/interpose.h"
#include "interceptors/signals.h"

#include <pthread.h>
#include <threads.h>

typedef void *posix_routine(void *);

static struct ctx_thread *prepare(void *routine, void *argument) {
  return ctx_running ? ctx_thread_prepare((struct ctx_thread_start){routine, argument}) : NULL;
}

static struct ctx_thread_start begin(struct ctx_thread *thread) {
  struct ctx_thread_start start = ctx_thread_begin(thread);
  ctx_signal_stack_attach();
  return start;
}

static void *begin_posix(void *thread) {
  struct ctx_thread_start start = begin(thread);
  __attribute__((musttail)) return ((posix_routine *)start.routine)(start.argument);
}

static int begin_c11(void *thread) {
  struct ctx_thread_start start = begin(thread);
  __attribute__((musttail)) return ((thrd_start_t)start.routine)(start.argument);
}

CTX_BOUND_INTERCEPTOR(int, pthread_create, pthread_t *id, const pthread_attr_t *attributes,
                      posix_routine *routine, void *argument) {
  struct ctx_thread *thread = prepare((void *)routine, argument);
  if (!thread)
    return CTX_REAL(pthread_create)(id, attributes, routine, argument);
  int error = CTX_REAL(pthread_create)(id, attributes, begin_posix, thread);
  if (error)
    ctx_thread_abandon(thread);
  return error;
}

CTX_BOUND_INTERCEPTOR(int, thrd_create, thrd_t *id, thrd_start_t routine, void *argument) {
  struct ctx_thread *thread = prepare((void *)routine, argument);
  if (!thread)
    return CTX_REAL(thrd_create)(id, routine, argument);
  int result = CTX_REAL(thrd_create)(id, begin_c11, thread);
  if (result != thrd_success)
    ctx_thread_abandon(thread);
  return result;
}
