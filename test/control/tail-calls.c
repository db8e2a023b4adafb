// A million tail calls fit in a small stack, and each keeps its caller in the path.
// RUN: %clang -O2 -DPART=1 -c %s -o plain.o && %clang_ctx -O2 -DPART=2 -c %s -o other.o
// RUN: %clang -O2 -DPART=2 -c %s -o other-native.o && ulimit -s 8192
// RUN: for flags in -O2 '-O2 -DMUST' '-O0 -DMUST'; do \
// RUN:   %clang $flags %s plain.o other-native.o -o native && %clang_ctx $flags %s plain.o other.o -o watched && \
// RUN:   (ulimit -s 256 && %run_both) && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"

#ifdef MUST
#define TAIL __attribute__((musttail))
#else
#define TAIL
#endif

long to_plain(long), from_plain(long), to_other(long), from_other(long);

#if PART == 1
long to_plain(long n) { return from_plain(n); }
#elif PART == 2
long to_other(long n) { return from_other(n); }
#else
// Each step kills the store of the step before.
#define STEP(name, next)       \
  NOINLINE long name(long n) { \
    put();                     \
    if (!n)                    \
      return answer;           \
    TAIL return next(n - 1);   \
  }

static volatile long answer = 42;
long odd(long), pointed(long);
static long (*volatile pointer)(long) = pointed;
STEP(even, odd)
STEP(odd, even)
STEP(pointed, pointer)
STEP(from_other, to_other)
STEP(from_plain, to_plain)

int main(void) {
  // CHECK: losses: none
  // CHECK-NEXT: wasted=7999992 put < pointed < pointed < main | put < pointed < pointed < main
  assert(pointed(1000000) == 42), get();
  // CHECK-NEXT: wasted=7199992 put < from_other < to_other < from_other < main | put < from_other < to_other < from_other < main
  assert(from_other(900000) == 42), get();
  // CHECK-NEXT: wasted=6399992 put < from_plain < from_plain < main | put < from_plain < from_plain < main
  assert(from_plain(800000) == 42), get();
  // CHECK-NEXT: wasted=3999992 put < even < odd < even < main | put < odd < even < odd < even < main
  // CHECK-NEXT: wasted=3999992 put < odd < even < odd < even < main | put < even < odd < even < main
  assert(even(1000000) == 42);
  put(); // @after
  // That store, and the first steps of each chain, which have fewer callers.
  // CHECK-NEXT: wasted=8 put < even < odd < even < main | put < odd < even < main
  // CHECK-NEXT: wasted=8 put < from_other < to_other < from_other < main | put < from_other < main
  // CHECK-NEXT: wasted=8 put < from_plain < from_plain < main | put < from_plain < main
  // CHECK-NEXT: wasted=8 put < main@after | put < even < odd < even < main
  // CHECK-NEXT: wasted=8 put < odd < even < main | put < even < main
  // CHECK-NEXT: wasted=8 put < pointed < pointed < main | put < pointed < main
  // CHECK-NEXT: end
}
#endif
