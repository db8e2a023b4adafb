// However a thread ends, its clean-up runs in the right place and its counts are kept.
// RUN: for flags in -O0 -O2 '-O2 -fexceptions' '-O2 -static'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static pthread_key_t key;
static sem_t ready;

// It runs in each of libc's rounds, and so also after any destructor that we could have.
static void destroy(void *rounds) {
  put();
  pthread_setspecific(key, (void *)((long)rounds - 1));
}

NOINLINE static void clean_up(void *unused) { put(), get(); }

NOINLINE static void leave(void) {
  put();
  pthread_exit((void *)7);
}

NOINLINE static void block(void) {
  put();
  sem_post(&ready);
  for (;;)
    pause();
}

static void *exits(void *unused) {
  pthread_setspecific(key, (void *)4);
  leave();
  return NULL;
}

static void *waits(void *unused) {
  pthread_cleanup_push(clean_up, NULL);
  block();
  pthread_cleanup_pop(0);
  return NULL;
}

static void *outlives(void *main_thread) {
  pthread_join((pthread_t)main_thread, NULL);
  put(), put();
  return NULL;
}

int main(void) {
  pthread_t thread;
  void *result;
  pthread_key_create(&key, destroy);
  sem_init(&ready, 0, 0);
  // CHECK: losses: none
  // CHECK-NEXT: wasted=24 put < destroy < main@exit | put < destroy < main@exit
  pthread_create(&thread, NULL, exits, NULL); // @exit
  assert(!pthread_join(thread, &result) && result == (void *)7);

  // CHECK-NEXT: wasted=8 put < clean_up < {{(__pthread_cleanup_routine < )?}}waits < main@cancel | put < block < waits < main@cancel
  // CHECK-NEXT: wasted=8 put < destroy < main@exit | put < leave < exits < main@exit
  pthread_create(&thread, NULL, waits, NULL); // @cancel
  sem_wait(&ready);
  pthread_cancel(thread);
  assert(!pthread_join(thread, &result) && result == PTHREAD_CANCELED);

  // CHECK-NEXT: wasted=8 put < outlives < main@last | put < outlives < main@last
  // CHECK-NEXT: end
  pthread_create(&thread, NULL, outlives, (void *)pthread_self()); // @last
  pthread_exit(NULL);
}
