// The workers of a parallel region count exactly, and their chains reach the region.
// RUN: for level in -O0 -O2; do %build_both $level -fopenmp %s && %run_both && \
// RUN:   %dead_stores --in waste --by=function | %check && \
// RUN:   %dead_stores --in waste --thread=3 | %check --check-prefix=WORKER || exit; done
// REQUIRES: openmp
#include "../harness/cell.h"

#include <stdio.h>

NOINLINE static long region(void) {
  long sum = 0;
#pragma omp parallel for num_threads(4) schedule(static) reduction(+ : sum) // @region
  for (int i = 0; i < 400; i++) {
    waste(2);
    sum += i;
  }
  return sum;
}

int main(void) {
  for (int i = 0; i < 3; i++)
    printf("%ld\n", region());
}
// CHECK: losses: none
// CHECK-NEXT: bytes={{[0-9]+}} wasted=19200 waste
// WORKER: losses: none
// WORKER-NEXT: wasted=4800 waste < {{.*}} < region@region < main | waste < {{.*}} < region@region < main
// WORKER-NEXT: end
