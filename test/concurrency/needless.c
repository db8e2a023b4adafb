// A lock or a barrier is wasted if it ordered no communication between threads.
// RUN: %clang_ctx -O1 %s -o ours && %cases ./ours --analysis sync
// RUN: ctxsan report private_data.prof | FileCheck %s
// CHECK: #1 sync: 200 needless
// CHECK: one run's evidence, not
#include "Inputs/cases.h"

#include <stdio.h>

long shared, payload;
_Alignas(8) int slots[2];
static _Thread_local volatile long sink;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, inner = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;

KEPT void bump(int own) { slots[own]++; }
KEPT void bump_shared(void) { shared++; }

static int take_number(void) {
  static int next;
  return __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
}

static void count_own(void) {
  int own = take_number();
  for (int i = 0; i < 100; i++) {
    pthread_mutex_lock(&mutex); // @own
    bump(own);
    pthread_mutex_unlock(&mutex);
  }
}
// Neighbouring bytes are not shared, and the join orders the reading of the results.
// sync(private_data): wasted=200 @own
// sync(private_data): operations=200 in all
CASE(private_data) {
  together(2, count_own);
  sink = slots[0] + slots[1];
}
// sync(one_thread): wasted=100 @own
// sync(one_thread): operations=100 in all
CASE(one_thread) { count_own(); }

static void count_shared(void) {
  for (int i = 0; i < 100; i++) {
    pthread_mutex_lock(&mutex); // @shared
    bump_shared();
    pthread_mutex_unlock(&mutex);
  }
}
static void count_both(void) {
  count_shared();
  count_own();
}
// One lock is needed on one path and not on another, however the threads take turns.
// sync(two_paths): wasted=200 @own
// sync(two_paths): operations=400 in all
CASE(two_paths) { together(2, count_both); }

static void count_nested(void) {
  pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&own);   // @outer
  pthread_mutex_lock(&inner); // @inner
  bump_shared();
  pthread_mutex_unlock(&own);
  pthread_mutex_unlock(&inner);
}
// sync(nested): wasted=2 @outer
// sync(nested): operations=4 in all
CASE(nested) { one_then_other(count_nested, count_nested); }

static void read_only(void) {
  pthread_mutex_lock(&mutex); // @reads
  sink = shared;
  pthread_mutex_unlock(&mutex);
}
// sync(only_reads): wasted=2 @reads
// sync(only_reads): operations=2 in all
CASE(only_reads) {
  bump_shared();
  one_then_other(read_only, read_only);
}

KEPT void pass_through(void) {
  pthread_mutex_lock(&mutex); // @through
  pthread_mutex_unlock(&mutex);
}
static void give(void) { payload = 1, pass_through(); }
static void receive(void) { pass_through(), sink = payload; }
// sync(handed_over): operations=2 in all
CASE(handed_over) { one_then_other(give, receive); }

static void print(void) {
  pthread_mutex_lock(&mutex); // @prints
  puts("one line");
  pthread_mutex_unlock(&mutex);
}
// sync(output): operations=2 in all
CASE(output) { one_then_other(print, print); }

static void phases(void) {
  int own = take_number();
  for (int i = 0; i < 10; i++) {
    bump(own);
    pthread_barrier_wait(&barrier); // @written
    if (i % 2)
      sink = slots[1 - own];
    pthread_barrier_wait(&barrier); // @read
    pthread_barrier_wait(&barrier); // @idle
  }
}
// Five rounds read. A later store depends on each but the last.
// sync(barriers): wasted=10 @written
// sync(barriers): wasted=12 @read
// sync(barriers): wasted=20 @idle
// sync(barriers): operations=60 in all
CASE(barriers) {
  pthread_barrier_init(&barrier, NULL, 2);
  together(2, phases);
  sink = slots[0] + slots[1];
}
