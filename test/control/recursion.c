// Recursion a million deep folds into a frame for each pair of caller and callee, or keeps them all.
// UNSUPPORTED: qemu
// RUN: %build_both -O2 %s
// RUN: (ulimit -s 262144 && %run_both 1000000) && %dead_stores | %check
// CHECK:      total bytes=16000016 wasted=16000000 unread=0
// CHECK-NEXT: losses: none
// CHECK-NEXT: wasted=7999992 put < direct < direct < main | put < direct < direct < main
// CHECK-NEXT: wasted=3999992 put < ping < pong < ping < main | put < pong < ping < pong < ping < main
// CHECK-NEXT: wasted=3999992 put < pong < ping < pong < ping < main | put < ping < pong < ping < main
// CHECK-NEXT: wasted=8 put < direct < direct < main | put < direct < main
// CHECK-NEXT: wasted=8 put < ping < pong < ping < main | put < pong < ping < main
// CHECK-NEXT: wasted=8 put < pong < ping < main | put < ping < main
// CHECK-NEXT: end

// RUN: %run_with(recursion=keep) ./watched 2 && %dead_stores | %check --check-prefix=KEEP
// KEEP:      losses: none
// KEEP-NEXT: wasted=8 put < direct < direct < direct < main | put < direct < direct < main
// KEEP-NEXT: wasted=8 put < direct < direct < main | put < direct < main
// KEEP-NEXT: wasted=8 put < ping < pong < ping < main | put < pong < ping < main
// KEEP-NEXT: wasted=8 put < pong < ping < main | put < ping < main
// KEEP-NEXT: end

// RUN: (ulimit -s 262144 && %run_with(recursion=keep:analyses=dead-store) ./watched 1000000 only-direct)
// RUN: %dead_stores --by=function | %check --check-prefix=DEEP
// DEEP:      total bytes=8000008 wasted=8000000 unread=0
// DEEP-NEXT: losses: none
#include "../harness/cell.h"

#include <stdlib.h>

#define LEVEL(name, next)               \
  NOINLINE static long name(long n) {   \
    put();                              \
    long depth = n ? next(n - 1) : 0;   \
    __asm__ volatile("" : "+r"(depth)); \
    return depth + 1;                   \
  }

static long pong(long);
LEVEL(direct, direct)
LEVEL(ping, pong)
LEVEL(pong, ping)

int main(int argc, char **argv) {
  long depth = strtol(argv[1], NULL, 10);
  assert(direct(depth) == depth + 1);
  get();
  assert(argc > 2 || ping(depth) == depth + 1);
}
