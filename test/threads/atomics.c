// Atomic operations do not race, so their counts are exact under contention.
// RUN: %build_both -O2 %s && %run_both
// RUN: for analysis in dead-store silent-store redundant-load; do \
// RUN:   %rows %t.prof $analysis --labels %s --in contend; done | %check
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4,
       TURNS = 50000 };
atomic_long counter, flag, never;

static void *contend(void *unused) {
  for (int i = 0; i < TURNS; i++) {
    counter++;
    flag = 1; // @store
    atomic_compare_exchange_strong(&never, &(long){1}, 2); // @fail
  }
  return NULL;
}

// Of 200,000 of each, all but the first store is dead and silent, and all but the first failed
// exchange is a redundant load. An increment is none of these.
// CHECK: losses: none
// CHECK-NEXT: wasted=1599992 contend@store < main | contend@store < main
// CHECK-NEXT: end
// CHECK: losses: none
// CHECK-NEXT: wasted=1599992 contend@store < main | contend@store < main
// CHECK-NEXT: end
// CHECK: losses: none
// CHECK-NEXT: wasted=1599992 contend@fail < main | contend@fail < main
// CHECK-NEXT: end
int main(void) {
  pthread_t threads[THREADS];
#pragma nounroll
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], NULL, contend, NULL);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  assert(counter == (long)THREADS * TURNS);
}
