// Nine functions in one set of eight ways evict each other on every call.
// RUN: %clang_ctx -fsanitize-ctx-analyses=icache -O2 -pthread %s -o %t && %run %t
// RUN: %sums icache 'i1_(misses|cold|conflict)' | grep ^step | %check
// RUN: ctxsan report --all %t.prof | tr -s ' \n' ' ' | FileCheck %s --check-prefix=TEXT
// RUN: ctxsan report --format=json --all %t.prof | FileCheck %s --check-prefix=JSON

// The control: they fit in sixteen ways.
// RUN: %run_with(icache=64K/16) %t && %sums icache i1_misses | grep ^step > fitting
// RUN: test "$(grep -c '^step.: i1_misses=1$' fitting) $(wc -l < fitting)" = "9 9"

// Each thread has a cache of its own.
// RUN: %run_with(icache=64K/16) %t thread && %sums icache i1_misses | grep -x 'step0: i1_misses=2'

// In a single set, a miss is for want of room.
// RUN: %run_with(icache=512/8) %t && %sums icache i1_conflict | count 1
// RUN: ctxsan report --all %t.prof | tr -s ' \n' ' ' | FileCheck %s --check-prefix=FULL

// Beside another analysis it has no queue, and counts the same.
// RUN: %clang_ctx -fsanitize-ctx-analyses=icache,branch -O2 -pthread %s -o %t && %run %t
// RUN: %sums icache 'i1_(misses|cold|conflict)' | grep ^step | %check
// RUN: %run_with(analyses=icache) %t
// RUN: %sums icache 'i1_(misses|cold|conflict)' | grep ^step | %check

// RUN: for bad in 0/8 32K 1000/8 32K/8,1M/16; do \
// RUN:   not env CTXSAN_OPTIONS=icache=$bad %t 2>&1 | grep "icache=$bad: it must be one SIZE/WAYS" || exit; done
// RUN: %clang_ctx -pthread %s -o %t && not %run_with(analyses=icache) %t 2>&1 | FileCheck %s --check-prefix=LACKS
// LACKS: -fsanitize-ctx-analyses=icache
#include <pthread.h>

enum { TIMES = 1000 };
volatile int sum;

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)
#define DEFINE(n) \
  __attribute__((noinline, aligned(4096))) void step##n(void) { sum = n; }
#define CALL(n) step##n();
EACH(DEFINE)

// CHECK:      step0: i1_misses=1 i1_cold=1
// CHECK-NEXT: step0 | step8: i1_misses=999 i1_conflict=999
// CHECK-NEXT: step1: i1_misses=1 i1_cold=1
// CHECK-NEXT: step1 | step0: i1_misses=999 i1_conflict=999
// CHECK:      step8: i1_misses=1 i1_cold=1
// CHECK-NEXT: step8 | step7: i1_misses=999 i1_conflict=999

// TEXT: icache: 1,000 instruction misses in step[[#VICTIM:]]
// TEXT-SAME: step{{.}} evicts the code of step[[#VICTIM]], though the cache has room
// TEXT-SAME: of each line that is fetched at icache.c:{{[0-9]+}} is cold code or padding
// FULL: since more code runs between its uses than the cache holds
// JSON: "analysis": "icache"
// JSON: "gain": 0.0

// It keeps the callers out of the steps' set.
__attribute__((aligned(256))) void spacer(void) {}

__attribute__((noinline, aligned(256))) static void *work(void *unused) {
  for (int i = 0; i < TIMES; i++) {
    EACH(CALL)
  }
  return unused;
}

int main(int count, char **arguments) {
  pthread_t thread;
  work(arguments);
  if (count > 1) {
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
  }
}
