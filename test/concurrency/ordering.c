// Each way to order two threads, and a misuse of it that does not.
// RUN: %clang_ctx -O1 %s -o ours -latomic -Wno-atomic-alignment
// RUN: %clang -fsanitize=thread -O1 %s -o tsan -latomic -Wno-atomic-alignment
// RUN: %cases ./ours --tsan ./tsan
// RUN: %clang_ctx -O0 -static %s -o static -latomic -Wno-atomic-alignment && %cases ./static
#define _GNU_SOURCE
#include "Inputs/cases.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <threads.h>
#include <unistd.h>

long cell;
static _Thread_local volatile long sink;
KEPT void store(void) { cell = 1; }   // @store
KEPT void load(void) { sink = cell; } // @load

/* Defines two steps, NAME_store and NAME_load, that do these around their access. */
#define AROUND(name, before, after)                                                      \
  __attribute__((unused)) static void name##_store(void) { (before), store(), (after); } \
  __attribute__((unused)) static void name##_load(void) { (before), load(), (after); }
#define NOTHING ((void)0)

static const struct timespec far = {1L << 40, 0};
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_mutex_t other = PTHREAD_MUTEX_INITIALIZER;
AROUND(lock, pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex))
AROUND(try, REQUIRE(!pthread_mutex_trylock(&mutex)), pthread_mutex_unlock(&mutex))
AROUND(timed, pthread_mutex_timedlock(&mutex, &far), pthread_mutex_unlock(&mutex))
AROUND(nested, (pthread_mutex_lock(&mutex), lock_load()), pthread_mutex_unlock(&mutex))
AROUND(other, pthread_mutex_lock(&other), pthread_mutex_unlock(&other))
CASE(mutexes) {
  one_then_other(lock_store, try_load);
  one_then_other(nested_store, timed_load);
}
// race(two_mutexes): races=1 @load | @store
CASE(two_mutexes) { one_then_other(lock_store, other_load); }

AROUND(fail, REQUIRE(pthread_mutex_trylock(&other)), NOTHING)
static void store_then_hold(void) {
  other_store();
  pthread_mutex_lock(&other);
}
// race(failed_try): races=1 @load | @store
CASE(failed_try) { one_then_other(store_then_hold, fail_load); }

// A mutex that is made anew has no past.
static void use_own_mutex(void (*access)(void)) {
  pthread_mutex_init(&other, NULL); // @init
  pthread_mutex_lock(&other);
  access();
  pthread_mutex_unlock(&other);
  pthread_mutex_destroy(&other); // @destroy
}
static void own_store(void) { use_own_mutex(store); }
static void own_load(void) { use_own_mutex(load); }
// race(new_mutex): races=1 @load | @store
// race(new_mutex): races=1 @init | @destroy
CASE(new_mutex) { one_then_other(own_store, own_load); }

static pthread_spinlock_t spin;
AROUND(spin, pthread_spin_lock(&spin), pthread_spin_unlock(&spin))
CASE(spin_lock) {
  pthread_spin_init(&spin, 0);
  one_then_other(spin_store, spin_load);
}

static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
AROUND(reader, pthread_rwlock_rdlock(&rwlock), pthread_rwlock_unlock(&rwlock))
AROUND(writer, pthread_rwlock_wrlock(&rwlock), pthread_rwlock_unlock(&rwlock))
CASE(readers_and_writers) {
  one_then_other(writer_store, reader_load);
  one_then_other(reader_load, writer_store);
}
// race(reader_stores): races=1 @load | @store
CASE(reader_stores) { one_then_other(reader_store, reader_load); }

static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static void signal_stored(void) {
  other_store();
  pthread_cond_signal(&condition);
}
CASE(condition_variable) {
  pthread_mutex_lock(&other);
  pthread_t thread = spawn(signal_stored);
  while (!cell)
    pthread_cond_wait(&condition, &other);
  pthread_mutex_unlock(&other);
  join(thread);
}

static void load_and_unlock(void *held) {
  load();
  pthread_mutex_unlock(held);
}
static void wait_for_ever(void) {
  pthread_mutex_lock(&other);
  pthread_cleanup_push(load_and_unlock, &other);
  for (pass();;)
    pthread_cond_wait(&condition, &other);
  pthread_cleanup_pop(0);
}
CASE(cancelled_wait) {
  pthread_t thread = spawn(wait_for_ever);
  await(1);
  other_store();
  pthread_cancel(thread);
  join(thread);
}

static sem_t semaphore;
AROUND(post, NOTHING, sem_post(&semaphore))
AROUND(early_post, sem_post(&semaphore), NOTHING)
AROUND(take, sem_wait(&semaphore), NOTHING)
CASE(semaphores) {
  sem_init(&semaphore, 0, 0);
  one_then_other(post_store, take_load);
}
// race(posted_early): races=1 @load | @store
CASE(posted_early) {
  sem_init(&semaphore, 0, 0);
  one_then_other(early_post_store, take_load);
}

static pthread_barrier_t barrier;
static void take_turns(void) {
  for (int i = 0; i < 200; i++) {
    if (pthread_barrier_wait(&barrier))
      store();
    pthread_barrier_wait(&barrier);
    load();
  }
}
CASE(barriers) {
  pthread_barrier_init(&barrier, NULL, 3);
  together(3, take_turns);
}

// The last to come leaves first, and is at the next barrier before the other has woken.
static void one_phase(void) {
  if (pthread_barrier_wait(&barrier)) {
    store();
    pass();
  } else {
    await(1);
    load();
  }
  pthread_barrier_wait(&barrier);
}
// tsan(between_barriers): it may let the next round's order into this one.
// race(between_barriers): races=1 @load | @store
CASE(between_barriers) {
  pthread_barrier_init(&barrier, NULL, 2);
  together(2, one_phase);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;
AROUND(once, pthread_once(&once, store), NOTHING)
CASE(done_once) { one_then_other(once_load, once_load); }
// race(after_once): races=1 @load | @store
CASE(after_once) { one_then_other(once_store, once_load); }

static mtx_t c11_mutex;
static cnd_t c11_condition;
static long c11_total;
static int c11_step(void *unused) {
  static once_flag flag = ONCE_FLAG_INIT;
  call_once(&flag, store);
  load();
  mtx_lock(&c11_mutex);
  c11_total++;
  cnd_broadcast(&c11_condition);
  while (c11_total < 2)
    cnd_wait(&c11_condition, &c11_mutex);
  return mtx_unlock(&c11_mutex) + !!unused;
}
// tsan(c11_threads): it does not know them.
CASE(c11_threads) {
  thrd_t thread;
  mtx_init(&c11_mutex, mtx_plain);
  cnd_init(&c11_condition);
  thrd_create(&thread, c11_step, NULL);
  c11_step(NULL);
  thrd_join(thread, NULL);
  store();
}

static atomic_int flag;
#define SET(order) atomic_store_explicit(&flag, 1, memory_order_##order)
#define GET(order) (sink = atomic_load_explicit(&flag, memory_order_##order))
#define ADD(order) atomic_fetch_add_explicit(&flag, 1, memory_order_##order)
#define FENCE(order) atomic_thread_fence(memory_order_##order)
#define FAIL(success, failure)                                                         \
  atomic_compare_exchange_strong_explicit(&flag, &(int){7}, 8, memory_order_##success, \
                                          memory_order_##failure)
AROUND(ordered, GET(acquire), SET(release))
AROUND(sequential, GET(seq_cst), ADD(seq_cst))
AROUND(relaxed, GET(relaxed), SET(relaxed))
AROUND(fenced, (GET(relaxed), FENCE(acquire)), (FENCE(release), SET(relaxed)))
AROUND(misfenced, (FENCE(acquire), GET(relaxed)), (SET(relaxed), FENCE(release)))
AROUND(failing, FAIL(acquire, acquire), NOTHING)
AROUND(failing_relaxed, FAIL(acquire, relaxed), NOTHING)
CASE(atomics) {
  one_then_other(ordered_store, ordered_load);
  one_then_other(sequential_store, sequential_load);
  one_then_other(ordered_store, failing_load);
}
// race(relaxed_store): races=1 @load | @store
CASE(relaxed_store) { one_then_other(relaxed_store, ordered_load); }
// race(relaxed_load): races=1 @load | @store
CASE(relaxed_load) { one_then_other(ordered_store, relaxed_load); }
// race(relaxed_failure): races=1 @load | @store
CASE(relaxed_failure) { one_then_other(ordered_store, failing_relaxed_load); }
// tsan(fences): it does not follow them.
CASE(fences) {
  one_then_other(fenced_store, fenced_load);
  one_then_other(fenced_store, ordered_load);
  one_then_other(ordered_store, fenced_load);
}
// race(early_acquire_fence): races=1 @load | @store
CASE(early_acquire_fence) { one_then_other(ordered_store, misfenced_load); }
// race(late_release_fence): races=1 @load | @store
CASE(late_release_fence) { one_then_other(misfenced_store, ordered_load); }

// Another thread's update carries a release on, and its store ends it.
static void add(void) { ADD(relaxed); }
static void set(void) { SET(release); }
static void add_then_load(void) { one_then_other(add, ordered_load); }
static void set_then_load(void) { one_then_other(set, ordered_load); }
CASE(release_sequence) { one_then_other(ordered_store, add_then_load); }
// race(ended_sequence): races=1 @load | @store
CASE(ended_sequence) { one_then_other(ordered_store, set_then_load); }

static void store_atomically(void) { __atomic_store_n(&cell, 1, __ATOMIC_SEQ_CST); } // @atomic
// race(half_atomic): races=1 @load | @atomic
CASE(half_atomic) { one_then_other(store_atomically, load); }

static struct large {
  long words[4];
} large;
static __int128 wide;
AROUND(large, __atomic_load(&large, &(struct large){{0}}, __ATOMIC_ACQUIRE),
       __atomic_store(&large, &(struct large){{1}}, __ATOMIC_RELEASE))
AROUND(wide, sink = (long)__atomic_load_n(&wide, __ATOMIC_ACQUIRE),
       __atomic_fetch_add(&wide, 1, __ATOMIC_RELEASE))
CASE(libatomic) {
  one_then_other(large_store, large_load);
  one_then_other(wide_store, wide_load);
}

static int ends[2], others[2];
AROUND(send, NOTHING, REQUIRE(write(ends[1], "", 1) == 1))
AROUND(receive, REQUIRE(read(ends[0], &(char){0}, 1) == 1), NOTHING)
AROUND(receive_other, REQUIRE(read(others[0], &(char){0}, 1) == 1), NOTHING)
CASE(descriptors) {
  REQUIRE(!pipe(ends));
  one_then_other(send_store, receive_load);
  REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
  one_then_other(send_store, receive_load);
}
// race(two_pipes): races=1 @load | @store
CASE(two_pipes) {
  REQUIRE(!pipe(ends) && !pipe(others) && write(others[1], "", 1) == 1);
  one_then_other(send_store, receive_other_load);
}
