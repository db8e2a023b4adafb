// A lock must outlast its uses, and a handler comes after its installation.
// RUN: %clang_ctx -O1 %s -o ours && %clang -fsanitize=thread -O1 %s -o tsan
// RUN: %cases ./ours --tsan ./tsan
#include "Inputs/cases.h"

#include <semaphore.h>
#include <signal.h>

static struct locks {
  pthread_mutex_t mutex;
  pthread_rwlock_t rwlock;
  pthread_cond_t condition;
  pthread_barrier_t barrier;
  sem_t semaphore;
} *locks;

static void make(void) { locks = calloc(1, sizeof *locks); }
static void discard(void) { free(locks); } // @free
static void lock(void) {
  pthread_mutex_lock(&locks->mutex); // @lock
  pthread_mutex_unlock(&locks->mutex); // @unlock
}

// race(freed_mutex): races=1 @free | @lock
CASE(freed_mutex) { make(), one_then_other(lock, discard); }

// Whoever locks it last may free it.
static void lock_and_discard(void) { lock(), discard(); }
CASE(freed_by_last) { make(), one_then_other(lock, lock_and_discard); }

static void destroy(void) { pthread_mutex_destroy(&locks->mutex); } // @destroy
// race(destroyed_mutex): races=1 @destroy | @lock
CASE(destroyed_mutex) { make(), one_then_other(lock, destroy); }

static void initialise(void) { pthread_mutex_init(&locks->mutex, NULL); } // @initialise
// race(late_initialisation): races=1 @lock | @initialise
// race(late_initialisation): races=1 @unlock | @initialise
CASE(late_initialisation) { make(), one_then_other(initialise, lock); }

static void read_lock(void) {
  pthread_rwlock_rdlock(&locks->rwlock); // @read_lock
  pthread_rwlock_unlock(&locks->rwlock);
}
static void read_and_discard(void) { read_lock(), discard(); }
// race(freed_by_reader): races=1 @free | @read_lock
CASE(freed_by_reader) { make(), one_then_other(read_lock, read_and_discard); }

static void signal_late(void) {
  lock();
  pthread_cond_signal(&locks->condition); // @signal
}
// race(freed_condition): races=1 @free | @signal
CASE(freed_condition) { make(), one_then_other(signal_late, lock_and_discard); }

static void post(void) { sem_post(&locks->semaphore); }
static void wait_and_discard(void) { sem_wait(&locks->semaphore), discard(); }
CASE(freed_semaphore) {
  make();
  sem_init(&locks->semaphore, 0, 0);
  one_then_other(post, wait_and_discard);
}

static void meet(void) {
  if (pthread_barrier_wait(&locks->barrier))
    pthread_barrier_destroy(&locks->barrier);
}
// tsan(destroyed_barrier): it counts leaving as a use, though glibc waits for that.
CASE(destroyed_barrier) {
  make();
  pthread_barrier_init(&locks->barrier, NULL, 3);
  together(3, meet);
}

long cell;
static volatile long sink;
KEPT void store(void) { cell = 1; }   // @store
KEPT void load(void) { sink = cell; } // @load

static void on_signal(int number) { (void)number, load(); }
static void on_other_signal(int number) { sink = number; }
static void install(void) {
  REQUIRE(!sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL));
}
static void interrupt(void) { REQUIRE(!pthread_kill(pthread_self(), SIGUSR1) && sink); }

static void store_then_install(void) { store(), install(); }
// tsan(installed_later): it orders only the signals that it can put off.
CASE(installed_later) { one_then_other(store_then_install, interrupt); }

static void store_then_signal(void) { store(), signal(SIGUSR1, on_signal); }
// tsan(installed_by_signal): the same.
CASE(installed_by_signal) { one_then_other(store_then_signal, interrupt); }

static void install_then_store(void) { install(), store(), signal(SIGUSR2, on_other_signal); }
// race(installed_earlier): races=1 @load | @store
CASE(installed_earlier) { one_then_other(install_then_store, interrupt); }

static void exit_after(void (*step)(void)) {
  pthread_t thread;
  REQUIRE(!pthread_create(&thread, NULL, run_then_pass, (void *)step) && !pthread_detach(thread));
  await(1);
}

static void store_then_register(void) { store(), atexit(load); }
CASE(registered_later) { exit_after(store_then_register); }

static void register_then_store(void) { atexit(load), store(); }
// race(registered_earlier): races=1 @load | @store
CASE(registered_earlier) { exit_after(register_then_store); }
