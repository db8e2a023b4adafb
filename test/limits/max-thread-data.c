// Past max_thread_data, threads that have ended are merged. The sums and paths stay exact.
// RUN: %clang_ctx -O2 %s -o watched
// RUN: for limit in 0 1; do %run_with(max_thread_data=$limit) ./watched && %dead_stores --in work | %check || exit; done
// CHECK:      losses: threads={{[0-9]+}}
// CHECK-NEXT: wasted=240000 waste < work < main | waste < work < main
// CHECK-NEXT: end

// The first threads are still apart.
// RUN: %dead_stores --in work --thread=1 | FileCheck %s --check-prefix=FIRST
// FIRST: wasted=24 waste < work < main
#include "../harness/cell.h"

#include <pthread.h>

static void *work(void *unused) {
  waste(3);
  return NULL;
}

int main(void) {
  for (int i = 0; i < 10000; i++) {
    pthread_t thread;
    assert(!pthread_create(&thread, NULL, work, NULL) && !pthread_join(thread, NULL));
  }
}
