/* ordering.c: the functions of libc by which threads order themselves. They are interposed, and not
 * modelled, since libstdc++, or a host such as Python, calls them on the program's behalf. Unless a
 * client wants the events, each is a test and a jump. */
#include "core/clients/sync_events.h"
#include "core/contexts/thread_ids.h"
#include "interceptors/interpose.h"

#include <errno.h>
#include <semaphore.h>
#include <threads.h>
#include <unwind.h>

#define LIST(...) __VA_ARGS__

/* Defines the interceptor, and begins the function that takes its calls if a client listens. */
#define WATCHED(type, name, parameters, arguments)                                                 \
  CTX_NOINLINE static type watched_##name parameters;                                              \
  CTX_BOUND_INTERCEPTOR(type, name, LIST parameters) {                                             \
    return ctx_sync_matters() ? watched_##name arguments : CTX_REAL(name) arguments;               \
  }                                                                                                \
  static type watched_##name parameters

/* Each form of function: its parameters, and those as arguments. */
#define PLAIN(type) (type * object), (object)
#define TIMED(type) (type * object, const struct timespec *time), (object, time)
#define CLOCKED(type)                                                                              \
  (type * object, clockid_t clock, const struct timespec *time), (object, clock, time)
#define WITH(type, other) (type * object, other argument), (object, argument)

_Static_assert(thrd_success == 0, "C11's functions succeed as POSIX's do");

/* ---- Locks and semaphores ------------------------------------------------------------------ */

#define ACQUIRES_(name, kind, mode, parameters, arguments)                                         \
  WATCHED(int, name, parameters, arguments) {                                                      \
    int result = CTX_REAL(name) arguments;                                                         \
    if (!result || result == EOWNERDEAD)                                                           \
      CTX_SYNC(ACQUIRE, kind, object,                                                              \
               .flags = (mode) | (result ? CTXSAN_SYNC_ABANDONED : 0) | ctx_sync_origin(#name));   \
    return result;                                                                                 \
  }
#define ACQUIRES(name, kind, mode, form) ACQUIRES_(name, kind, mode, form)

#define TELLS_FIRST_(name, operation, kind, mode, parameters, arguments)                           \
  WATCHED(int, name, parameters, arguments) {                                                      \
    CTX_SYNC(operation, kind, object, .flags = (mode));                                            \
    return CTX_REAL(name) arguments;                                                               \
  }
#define RELEASES(name, kind, mode, form) TELLS_FIRST_(name, RELEASE, kind, mode, form)
#define RESETS(name, kind, form) TELLS_FIRST_(name, RESET, kind, 0, form)

RESETS(pthread_mutex_init, MUTEX, WITH(pthread_mutex_t, const pthread_mutexattr_t *))
ACQUIRES(pthread_mutex_lock, MUTEX, 0, PLAIN(pthread_mutex_t))
ACQUIRES(pthread_mutex_trylock, MUTEX, 0, PLAIN(pthread_mutex_t))
ACQUIRES(pthread_mutex_timedlock, MUTEX, 0, TIMED(pthread_mutex_t))
RELEASES(pthread_mutex_unlock, MUTEX, 0, PLAIN(pthread_mutex_t))

ACQUIRES(mtx_lock, MUTEX, 0, PLAIN(mtx_t))
ACQUIRES(mtx_trylock, MUTEX, 0, PLAIN(mtx_t))
ACQUIRES(mtx_timedlock, MUTEX, 0, TIMED(mtx_t))
RELEASES(mtx_unlock, MUTEX, 0, PLAIN(mtx_t))

ACQUIRES(pthread_spin_lock, MUTEX, 0, PLAIN(pthread_spinlock_t))
ACQUIRES(pthread_spin_trylock, MUTEX, 0, PLAIN(pthread_spinlock_t))
RELEASES(pthread_spin_unlock, MUTEX, 0, PLAIN(pthread_spinlock_t))

RESETS(pthread_rwlock_init, RWLOCK, WITH(pthread_rwlock_t, const pthread_rwlockattr_t *))
ACQUIRES(pthread_rwlock_rdlock, RWLOCK, CTXSAN_SYNC_SHARED, PLAIN(pthread_rwlock_t))
ACQUIRES(pthread_rwlock_tryrdlock, RWLOCK, CTXSAN_SYNC_SHARED, PLAIN(pthread_rwlock_t))
ACQUIRES(pthread_rwlock_timedrdlock, RWLOCK, CTXSAN_SYNC_SHARED, TIMED(pthread_rwlock_t))
ACQUIRES(pthread_rwlock_wrlock, RWLOCK, 0, PLAIN(pthread_rwlock_t))
ACQUIRES(pthread_rwlock_trywrlock, RWLOCK, 0, PLAIN(pthread_rwlock_t))
ACQUIRES(pthread_rwlock_timedwrlock, RWLOCK, 0, TIMED(pthread_rwlock_t))
RELEASES(pthread_rwlock_unlock, RWLOCK, object->__data.__cur_writer ? 0 : CTXSAN_SYNC_SHARED,
         PLAIN(pthread_rwlock_t))

ACQUIRES(sem_wait, SEMAPHORE, 0, PLAIN(sem_t))
ACQUIRES(sem_trywait, SEMAPHORE, 0, PLAIN(sem_t))
ACQUIRES(sem_timedwait, SEMAPHORE, 0, TIMED(sem_t))
ACQUIRES(sem_getvalue, SEMAPHORE, 0, WITH(sem_t, int *))
RELEASES(sem_post, SEMAPHORE, 0, PLAIN(sem_t))

/* ---- Condition variables. A waiter may wake unsignalled, so only its mutex orders anything. -- */

static void has_woken(void *mutex) { CTX_SYNC(ACQUIRE, MUTEX, mutex, .flags = CTXSAN_SYNC_WAITS); }

/* A cancelled waiter has the mutex again before its own handlers run. */
#define WAITS(name, parameters, arguments)                                                         \
  WATCHED(int, name, parameters, arguments) {                                                      \
    int result;                                                                                    \
    CTX_SYNC(RELEASE, MUTEX, mutex, .flags = CTXSAN_SYNC_WAITS);                                   \
    pthread_cleanup_push(has_woken, mutex);                                                        \
    result = CTX_REAL(name) arguments;                                                             \
    pthread_cleanup_pop(true);                                                                     \
    return result;                                                                                 \
  }

WAITS(pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex), (condition, mutex))
WAITS(pthread_cond_timedwait,
      (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *time),
      (condition, mutex, time))
WAITS(cnd_wait, (cnd_t * condition, mtx_t *mutex), (condition, mutex))
WAITS(cnd_timedwait, (cnd_t * condition, mtx_t *mutex, const struct timespec *time),
      (condition, mutex, time))

/* ---- Barriers, once and joining ------------------------------------------------------------ */

WATCHED(int, pthread_barrier_init,
        (pthread_barrier_t * barrier, const pthread_barrierattr_t *attributes, unsigned count),
        (barrier, attributes, count)) {
  CTX_SYNC(RESET, BARRIER, barrier);
  return CTX_REAL(pthread_barrier_init)(barrier, attributes, count);
}

WATCHED(int, pthread_barrier_wait, (pthread_barrier_t * barrier), (barrier)) {
  enum { COUNT_IN_GLIBC = 2 * sizeof(unsigned) };
  uint32_t count = ctx_read((const char *)barrier + COUNT_IN_GLIBC, sizeof count);
  uint8_t origin = ctx_sync_origin("pthread_barrier_wait");
  CTX_SYNC(ARRIVE, BARRIER, barrier, .number = count, .flags = origin);
  int result = CTX_REAL(pthread_barrier_wait)(barrier);
  CTX_SYNC(LEAVE, BARRIER, barrier, .number = count, .flags = origin);
  return result;
}

static _Thread_local struct once {
  const void *control;
  void (*routine)(void);
} next_once;

/* Stands for the control of any routine that is unwound after an inner one was. */
static const char outer_control;

/* A routine that throws, or whose thread ends, comes before the next that is run in its place. As
 * a personality, unlike a cleanup, this needs nothing of the unwinder's library. */
__attribute__((used)) static _Unwind_Reason_Code ctx_unwind_once(int version,
                                                                 _Unwind_Action action) {
  (void)version;
  if (action & _UA_CLEANUP_PHASE) {
    CTX_SYNC(RELEASE, ONCE, next_once.control);
    next_once.control = &outer_control;
  }
  return _URC_CONTINUE_UNWIND;
}

CTX_NOINLINE static void run_once(void) {
  __asm__(".cfi_personality 0x1b, ctx_unwind_once"); /* A 4-byte relative address. */
  struct once once = next_once;
  CTX_SYNC(ACQUIRE, ONCE, once.control);
  CTX_SYNC(ACQUIRE, ONCE, &outer_control);
  once.routine();
  CTX_SYNC(RELEASE, ONCE, once.control);
}

/* A signal handler that comes between this and run_once puts back what it found. */
static struct once expect_once(const void *control, void (*routine)(void)) {
  struct once outer = next_once;
  next_once = (struct once){control, routine};
  return outer;
}

WATCHED(int, pthread_once, (pthread_once_t * control, void (*routine)(void)), (control, routine)) {
  struct once outer = expect_once(control, routine);
  int result = CTX_REAL(pthread_once)(control, run_once);
  next_once = outer;
  CTX_SYNC(ACQUIRE, ONCE, control);
  return result;
}

WATCHED(void, call_once, (once_flag * control, void (*routine)(void)), (control, routine)) {
  struct once outer = expect_once(control, routine);
  CTX_REAL(call_once)(control, run_once);
  next_once = outer;
  CTX_SYNC(ACQUIRE, ONCE, control);
}

#define JOINS(name, parameters, arguments)                                                         \
  WATCHED(int, name, parameters, arguments) {                                                      \
    uint32_t number = ctx_thread_id_number(id);                                                    \
    int error = CTX_REAL(name) arguments;                                                          \
    if (!error)                                                                                    \
      CTX_SYNC(JOIN, THREAD, id, .number = number);                                                \
    return error;                                                                                  \
  }

JOINS(pthread_join, (pthread_t id, void **result), (id, result))
JOINS(pthread_tryjoin_np, (pthread_t id, void **result), (id, result))
JOINS(pthread_timedjoin_np, (pthread_t id, void **result, const struct timespec *time),
      (id, result, time))
JOINS(thrd_join, (thrd_t id, int *result), (id, result))

#if __GLIBC_PREREQ(2, 30)
ACQUIRES(pthread_mutex_clocklock, MUTEX, 0, CLOCKED(pthread_mutex_t))
ACQUIRES(pthread_rwlock_clockrdlock, RWLOCK, CTXSAN_SYNC_SHARED, CLOCKED(pthread_rwlock_t))
ACQUIRES(pthread_rwlock_clockwrlock, RWLOCK, 0, CLOCKED(pthread_rwlock_t))
ACQUIRES(sem_clockwait, SEMAPHORE, 0, CLOCKED(sem_t))
WAITS(pthread_cond_clockwait,
      (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
       const struct timespec *time),
      (condition, mutex, clock, time))
#endif
#if __GLIBC_PREREQ(2, 31)
JOINS(pthread_clockjoin_np,
      (pthread_t id, void **result, clockid_t clock, const struct timespec *time),
      (id, result, clock, time))
#endif
