// The process exits while threads store, allocate and start others. What they had done is kept.
// RUN: %build_both -O2 %s
// RUN: for i in 1 2 3 4 5; do %run_both && %dead_stores --in waste | %check || exit; done
// CHECK:      losses: none
// CHECK-NEXT: wasted=2400 waste < busy < main | waste < busy < main
// CHECK-NEXT: end
#include "../harness/cell.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_barrier_t started;

static void *brief(void *unused) {
  put(), put();
  return NULL;
}

static void *busy(void *unused) {
  waste(100);
  pthread_barrier_wait(&started);
  for (size_t size = 1;; size = size * 3 % 4000037) {
    volatile char *block = malloc(size);
    block[size - 1] = 1;
    free((void *)block);
    pthread_t thread;
    if (size % 64 == 0 && !pthread_create(&thread, NULL, brief, NULL))
      pthread_join(thread, NULL);
  }
}

int main(void) {
  pthread_t thread;
  pthread_barrier_init(&started, NULL, 4);
  for (int i = 0; i < 3; i++)
    pthread_create(&thread, NULL, busy, NULL);
  pthread_barrier_wait(&started);
}
