// Counts are exact wherever the kernel puts things, and in 2 GB of address space.
// RUN: %build_both -O2 %s
// RUN: for prefix in 'setarch -L' 'setarch -R' 'setarch -L -R' 'prlimit --stack=unlimited' \
// RUN:     'prlimit --as=2000000000' 'prlimit --as=4000000000 --stack=unlimited'; do \
// RUN:   $prefix %run_both && %dead_stores --in twice | %check || exit; done
// RUN: %build_both -O2 -static %s && setarch -L %run_both && %dead_stores --in twice | %check
// REQUIRES: unlimited-stack
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <pthread.h>
#include <sys/mman.h>

NOINLINE static void twice(volatile long *words, long count) {
  for (long i = 0; i < 2 * count; i++)
    words[i % count] = i;
}

static void *map(void *at, int flags) {
  return mmap(at, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

static void *work(void *unused) {
  long local;
  twice(&local, 1);
  return NULL;
}

// CHECK:      losses: none
// CHECK-NEXT: wasted=16777216 twice < main@large | twice < main@large
// CHECK-NEXT: wasted=40 twice < main@small | twice < main@small
// CHECK-NEXT: wasted=32 twice < main@global | twice < main@global
// CHECK-NEXT: wasted=24 twice < main@low | twice < main@low
// CHECK-NEXT: wasted=16 twice < main@fixed | twice < main@fixed
// CHECK-NEXT: wasted=8 twice < work < main | twice < work < main
// CHECK-NEXT: end
int main(void) {
  static long global[4];
  twice(malloc(16 * MB), 2 * MB); // @large
  twice(malloc(40), 5); // @small
  twice(global, 4); // @global
  twice(map(NULL, MAP_32BIT), 3); // @low
  twice(map((void *)0x100000000000, MAP_FIXED_NOREPLACE), 2); // @fixed
  pthread_t thread;
  assert(!pthread_create(&thread, NULL, work, NULL) && !pthread_join(thread, NULL));
}
