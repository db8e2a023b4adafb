// Which accesses race: kinds, bytes, many readers, lifetimes, and the paths of both.
// RUN: %clang_ctx -O1 %s -o ours && %clang -fsanitize=thread -O1 %s -o tsan
// RUN: %cases ./ours --tsan ./tsan
// RUN: %clang_ctx -O0 -static %s -o static && %cases ./static --only 'store|reuse|free'
// RUN: %cases ./ours --options sample=3 --only 'reuse|ordered_threads'
//
// A race comes before any waste.
// RUN: env CTXSAN_OPTIONS=analyses=race,dead-store,objects:output=both.prof ./ours long_ago
// RUN: ctxsan report --all both.prof | FileCheck %s
// CHECK: #1 race: 1 found in get
// CHECK: data race
// CHECK: help: Nothing orders these two threads' accesses to `cell`
// CHECK: #2 dead-store
#include "Inputs/cases.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

long cell, scratch[1 << 12];
_Alignas(8) char bytes[4096];
static _Thread_local volatile long sink;

KEPT void put(long *to) { *to = 1; }
KEPT void get(const long *from) { sink = *from; }
KEPT void put_byte(int index) { bytes[index] = 1; } // @byte

KEPT void store(void) { put(&cell); }       // @store
KEPT void store_again(void) { put(&cell); } // @again
KEPT void load(void) { get(&cell); }        // @load

// race(store_store): races=1 @again | @store
CASE(store_store) { one_then_other(store, store_again); }
// race(store_load): races=1 @load | @store
CASE(store_load) { one_then_other(store, load); }
// race(load_store): races=1 @store | @load
CASE(load_store) { one_then_other(load, store); }
CASE(load_load) { one_then_other(load, load); }

CASE(create_and_join) {
  store();
  join(spawn(store_again));
  load();
}

static void store_twice(void) {
  store();
  store_again();
}
// race(last_store_is_blamed): races=1 @load | @again
CASE(last_store_is_blamed) { one_then_other(store_twice, load); }

KEPT void store_then_work(void) {
  static pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
  store(); // @early
  for (int i = 0; i < 100000; i++) {
    pthread_mutex_lock(&own);
    put(&scratch[i % (1 << 12)]);
    pthread_mutex_unlock(&own);
  }
}
// tsan(long_ago): its history may not reach so far back.
// race(long_ago): races=1 @load | @store < @early
CASE(long_ago) { one_then_other(store_then_work, load); }

static void even_bytes(void) {
  for (int i = 0; i < 16; i += 2)
    put_byte(i);
}
static void odd_bytes(void) {
  for (int i = 1; i < 16; i += 2)
    put_byte(i);
}
CASE(neighbours) { one_then_other(even_bytes, odd_bytes); }

static void eight_paths(void) {
  put_byte(8); // @first
  put_byte(9);
  put_byte(10);
  put_byte(11);
  put_byte(12);
  put_byte(13);
  put_byte(14);
  put_byte(15); // @last
}
static void straddle(void) {
  typedef short unaligned __attribute__((aligned(1), may_alias));
  *(volatile unaligned *)(bytes + 7) = 0;  // @low
  *(volatile unaligned *)(bytes + 15) = 0; // @high
}
// tsan(crowded_word): it remembers only four accesses to a word.
// race(crowded_word): races=1 @low | @byte < @first
// race(crowded_word): races=1 @high | @byte < @last
CASE(crowded_word) { one_then_other(eight_paths, straddle); }

static void print(void) { snprintf(bytes, sizeof bytes, "%ld seconds", 1000000 + cell); } // @print
static void measure(void) { sink = (long)strlen(bytes); } // @measure
// race(libc): races=1 @measure | @print
CASE(libc) { one_then_other(print, measure); }

static void load_and_pass(void) {
  load();
  pass();
}
// Each reader that is not joined races, however many came after it.
// tsan(many_readers): it remembers only four accesses to a word.
// race(many_readers): races=1 @store | @load < @straggler
static void straggler(void) { load_and_pass(); } // @straggler
CASE(many_readers) {
  pthread_t first = spawn(straggler);
  await(1);
  together(40, load_and_pass);
  store();
  join(first);
}

// Neither waits for the other, and no round may be missed.
enum { ROUNDS = 1 << 12 };
static void collide(void) {
  for (int i = 0; i < ROUNDS; i++) {
    if (i % 512 == 0) {
      pass();
      await(2 * (i / 512 + 1));
    }
    put(&scratch[i]); // @collide
  }
}
// race(same_instant): races=4096 @collide | @collide
CASE(same_instant) { together(2, collide); }

static long *block;
static size_t offset;
static void use(void) { get(block + offset); } // @use
static void release(void) { free(block); }     // @free
// race(use_then_free): races=1 @free | @use
CASE(use_then_free) {
  block = calloc(8, sizeof *block);
  one_then_other(use, release);
}
// race(free_then_use): races=1 @use | @free
CASE(free_then_use) {
  block = calloc(8, sizeof *block);
  offset = 4;
  one_then_other(release, use);
}
// tsan(free_of_huge): it checks only the head of a block.
// race(free_of_huge): races=1 @free | @use
CASE(free_of_huge) {
  block = calloc(1 << 25, sizeof *block);
  offset = 12345678;
  one_then_other(use, release);
}

static void churn(void) {
  static _Thread_local long own;
  long local;
  put(&local);
  put(&own);
  for (int size = 8; size < 1 << 19; size *= 4) {
    long *fresh = malloc(size);
    put(fresh);
    free(fresh);
  }
  pass();
}
// Detached threads get each other's stacks, thread-local variables and heap, with no order.
CASE(reuse) {
  for (int i = 1; i <= 50; i++) {
    pthread_detach(spawn(churn));
    await(i);
  }
}

// Threads that are joined use one slot between them, and the first is still not forgotten.
// tsan(thousands_of_threads): it is slow.
// race(thousands_of_threads): races=1 @load | @store
static void other_store(void) { put(scratch); }
static void thousands(void) {
  for (int i = 0; i < 4200; i++)
    join(spawn(other_store));
  load();
}
CASE(thousands_of_threads) { one_then_other(store, thousands); }

static void locked_stores(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  for (int i = 0; i < 20000; i++) {
    pthread_mutex_lock(&lock);
    put(&scratch[i % 64]);
    pthread_mutex_unlock(&lock);
  }
}
CASE(ordered_threads) { together(4, locked_stores); }

// The child has no other thread, so what that did is in its past.
static void store_in_child(void) {
  int status;
  if (!fork()) {
    store_again();
    exit(0);
  }
  REQUIRE(wait(&status) > 0 && !status);
}
// tsan(forked): it keeps them apart.
CASE(forked) { one_then_other(store, store_in_child); }

static void nothing(void) {}
static pthread_t bystander;
static void join_bystander_and_store(void) {
  join(bystander);
  store_again();
}
// The bystander gets the pthread_t of a thread that had a higher number in the parent.
// race(join_in_child): races=1 @again | @store
CASE(join_in_child) {
  int status;
  for (int i = 0; i < 3; i++)
    together(1, nothing);
  if (fork()) {
    REQUIRE(wait(&status) > 0 && !status);
    return;
  }
  bystander = spawn(nothing);
  one_then_other(store, join_bystander_and_store);
}
