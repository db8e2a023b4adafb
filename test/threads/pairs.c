// History is shared between threads, and a pair belongs to the thread of its later access.
// RUN: for flags in -O0 -O2 '-O2 -static'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
// RUN: for thread in 0 1 2; do %dead_stores --in put --thread=$thread; done | %check --check-prefix=EACH
#define CELL_STORAGE
#include "../harness/cell.h"

#include <pthread.h>
#include <threads.h>

static int grandchild(void *unused) {
  put();
  return 5;
}

static void *child(void *unused) {
  thrd_t thread;
  int result;
  put();
  thrd_create(&thread, grandchild, NULL); // @c11
  thrd_join(thread, &result);
  return (void *)(long)result;
}

int main(void) {
  pthread_t thread;
  void *result;
  put(); // @first
  pthread_create(&thread, NULL, child, NULL); // @posix
  pthread_join(thread, &result);
  put(); // @last
  return result != (void *)5;
}
// CHECK:      losses: none
// CHECK-NEXT: wasted=8 put < child < main@posix | put < main@first
// CHECK-NEXT: wasted=8 put < grandchild < child@c11 < main@posix | put < child < main@posix
// CHECK-NEXT: wasted=8 put < main@last | put < grandchild < child@c11 < main@posix
// CHECK-NEXT: end

// EACH:      losses: none
// EACH-NEXT: wasted=8 put < main@last | {{.*}}
// EACH-NEXT: end
// EACH:      losses: none
// EACH-NEXT: wasted=8 put < child < {{.*}}
// EACH-NEXT: end
// EACH:      losses: none
// EACH-NEXT: wasted=8 put < grandchild < {{.*}}
// EACH-NEXT: end
