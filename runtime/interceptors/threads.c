/* threads.c: links a new thread to the call that created it, and gives it room for larger frames.
 * The start routine is reached by a jump, so no frame of ours is left under it. */
#include "interceptors/threads.h"
#include "common/support/syscall.h"
#include "core/base/process.h"
#include "core/calls/call.h"
#include "core/clients/sync_events.h"
#include "core/contexts/thread.h"
#include "core/contexts/thread_ids.h"
#include "core/objects/escape.h"
#include "interceptors/allocators.h"
#include "interceptors/interpose.h"
#include "interceptors/signal_stack.h"
#include "platform/growing.h"
#include "platform/limits.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <threads.h>

typedef void *posix_routine(void *);

/* After pthread_exit in main, libc calls exit in the thread that ends last. That must be one of the
 * program's, so the last of them that is known here first waits for the unseen one. */
static struct {
  pthread_t id;
  pthread_key_t key; /* Set in the threads that `others` counts. */
  bool has_key, is_running;
  int others;
} unseen;

static void count_others(int change) {
  if (!CTX_LOAD(unseen.is_running) ||
      __atomic_add_fetch(&unseen.others, change, __ATOMIC_SEQ_CST) > 0 ||
      !__atomic_exchange_n(&unseen.is_running, false, __ATOMIC_SEQ_CST))
    return;
  int state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  pthread_join(unseen.id, NULL);
  pthread_setcancelstate(state, NULL);
}

static void end_other(void *unused) {
  (void)unused;
  count_others(-1);
}

bool ctx_unseen_thread_is_dismissed(void) { return !CTX_LOAD(unseen.is_running); }

static struct ctx_thread *prepare(void *routine, void *argument) {
  if (!ctx_running)
    return NULL;
  if (ctx_is_call_out(__ctxsan_tls.call) || !ctx_is_instrumented(routine))
    ctx_expect_concurrent_readers();
  struct ctx_thread *thread =
      ctx_thread_prepare((struct ctx_thread_start){.routine = routine, .argument = argument});
  CTX_SYNC(RESET, THREAD, thread);
  CTX_SYNC(RELEASE, THREAD, thread);
  return thread;
}

static uint64_t signal_bit(int number) { return UINT64_C(1) << (number - 1); }

#if __GLIBC_PREREQ(2, 32)
static bool has_signal_mask(const pthread_attr_t *attributes) {
  return pthread_attr_getsigmask_np(attributes, &(sigset_t){0}) != PTHREAD_ATTR_NO_SIGMASK_NP;
}
#else
__attribute__((weak, visibility("default"))) int pthread_attr_getsigmask_np(const pthread_attr_t *,
                                                                            sigset_t *);
static bool has_signal_mask(const pthread_attr_t *attributes) {
  return pthread_attr_getsigmask_np && !pthread_attr_getsigmask_np(attributes, &(sigset_t){0});
}
#endif

/* A handler that ran before `begin` would make a second thread of the new one, so that inherits a
 * fuller mask. Faults cannot wait, nor can the signals that libc keeps below SIGRTMIN. */
static uint64_t hold_signals(struct ctx_thread *thread, const pthread_attr_t *attributes) {
  uint64_t held = ~(signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGSYS) |
                    signal_bit(SIGTRAP) | (signal_bit(SIGRTMIN) - signal_bit(__SIGRTMIN)));
  uint64_t before = 0;
  if (has_signal_mask(attributes))
    return 0;
  ctx_syscall(SYS_rt_sigprocmask, SIG_BLOCK, &held, &before, sizeof held);
  return thread->start.held_signals = held & ~before;
}

static void release_signals(uint64_t held) {
  ctx_syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &held, 0, sizeof held);
}

/* The new thread may already have freed the place of its id. */
static void name_created(const pthread_t *id, uint32_t number) {
  pthread_t copy;
  if (ctx_peek(&copy, id, sizeof copy))
    ctx_thread_id_add(copy, number);
}

/* Under a limit on address space, a new thread gives back that of its stack's extra room. */
struct ctx_hollowing {
  size_t size;
  uint32_t is_done;
};

CTX_NOINLINE static struct ctx_thread_start begin(struct ctx_thread *thread) {
  struct ctx_thread_start start = ctx_thread_begin(thread);
  if (start.hollowing) {
    ctx_hollow_stack(thread->stack_end, start.hollowing->size);
    CTX_STORE(start.hollowing->is_done, true);
    ctx_syscall(SYS_futex, &start.hollowing->is_done, FUTEX_WAKE_PRIVATE, 1);
  }
  CTX_SYNC(ACQUIRE, THREAD, thread);
  ctx_signal_stack_attach();
  if (CTX_LOAD(unseen.is_running))
    pthread_setspecific(unseen.key, &unseen);
  release_signals(start.held_signals);
  return start;
}

/* A C11 routine's int comes back in the same register, and thrd_join takes only that much. */
static void *begin_posix(void *thread) {
  struct ctx_thread_start start = begin(thread);
  __attribute__((musttail)) return ((posix_routine *)start.routine)(start.argument);
}

static int real_create(pthread_t *id, const pthread_attr_t *attributes, posix_routine *routine,
                       void *argument);

/* The size of the stack that libc is to allocate; 0 if the program brings its own. */
static size_t stack_wanted(const pthread_attr_t *attributes) {
  void *bottom;
  size_t size;
  pthread_attr_getstack(attributes, &bottom, &size);
  return (uintptr_t)bottom + size || pthread_attr_getstacksize(attributes, &size) ? 0 : size;
}

/* A hollow stack is dozens of mappings, and the kernel limits their number too. */
static bool may_hollow_another(void) {
  enum { MOST_THREADS = 256 };
  size_t count = 0;
  for (struct ctx_thread *thread = CTX_LOAD(ctx_threads); thread && count < MOST_THREADS;
       thread = thread->next)
    count++;
  return count < MOST_THREADS && ctx_pages_can_grow();
}

static bool create_enlarged(pthread_t *id, const pthread_attr_t *attributes, size_t size,
                            struct ctx_thread *thread) {
  bool is_limited = ctx_address_space_limit() != CTX_UNLIMITED;
  pthread_attr_t larger = *attributes; /* It borrows what that points to, so is not destroyed. */
  if (!size || (is_limited && !may_hollow_another()) ||
      pthread_attr_setstacksize(&larger, ctx_enlarged_stack(size)))
    return false;
  struct ctx_hollowing hollowing = {size, !is_limited};
  thread->start.hollowing = is_limited ? &hollowing : NULL;
  int saved_errno = errno;
  if (real_create(id, &larger, begin_posix, thread)) {
    thread->start.hollowing = NULL;
    errno = saved_errno;
    return false;
  }
  while (!CTX_LOAD(hollowing.is_done))
    ctx_syscall(SYS_futex, &hollowing.is_done, FUTEX_WAIT_PRIVATE, false);
  return true;
}

static int create_recorded(pthread_t *id, const pthread_attr_t *attributes,
                           struct ctx_thread *thread) {
  size_t size = stack_wanted(attributes);
  if (create_enlarged(id, attributes, size, thread))
    return 0;
  return CTX_RETRYING(real_create(id, attributes, begin_posix, thread), EAGAIN, size);
}

static int create(pthread_t *id, const pthread_attr_t *attributes, struct ctx_thread *thread) {
  uint32_t number = thread->serial;
  pthread_attr_t defaults;
  count_others(1);
  int error = attributes ? 0 : pthread_getattr_default_np(&defaults);
  if (!error) {
    uint64_t held = hold_signals(thread, attributes ? attributes : &defaults);
    error = create_recorded(id, attributes ? attributes : &defaults, thread);
    release_signals(held);
    if (!attributes)
      pthread_attr_destroy(&defaults);
  }
  if (error) {
    count_others(-1);
    ctx_thread_abandon(thread);
  } else {
    name_created(id, number);
  }
  return error;
}

CTX_BOUND_INTERCEPTOR(int, pthread_create, pthread_t *id, const pthread_attr_t *attributes,
                      posix_routine *routine, void *argument) {
  struct ctx_thread *thread = prepare((void *)routine, argument);
  return thread ? create(id, attributes, thread)
                : CTX_REAL(pthread_create)(id, attributes, routine, argument);
}

static int real_create(pthread_t *id, const pthread_attr_t *attributes, posix_routine *routine,
                       void *argument) {
  return CTX_REAL(pthread_create)(id, attributes, routine, argument);
}

int ctx_create_unseen_thread(void *(*routine)(void *)) {
  int error = unseen.has_key ? 0 : pthread_key_create(&unseen.key, end_other);
  unseen.has_key = !error;
  if (!error)
    error = pthread_setspecific(unseen.key, &unseen);
  unseen.others = 1;
  CTX_STORE(unseen.is_running, !error);
  if (!error)
    error = real_create(&unseen.id, NULL, routine, NULL);
  if (error)
    CTX_STORE(unseen.is_running, false);
  return error;
}

CTX_BOUND_INTERCEPTOR(int, thrd_create, thrd_t *id, thrd_start_t routine, void *argument) {
  struct ctx_thread *thread = prepare((void *)routine, argument);
  if (!thread)
    return CTX_REAL(thrd_create)(id, routine, argument);
  int error = create(id, NULL, thread);
  return !error ? thrd_success : error == ENOMEM ? thrd_nomem : thrd_error;
}
