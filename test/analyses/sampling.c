// Sampled totals are close to the exact ones, paths are exact, and a gap makes no false dead store.
// RUN: for level in 0 2; do %clang_ctx -O$level %s -o %t && %run_with(sample=10) %t && %expect --labelled --within=0.1 || exit; done
// RUN: ctxsan report --format=json %t.prof | grep '"sample": 10'
// RUN: ctxsan report %t.prof | FileCheck %s
// CHECK: {{[Ss]}}ampled
enum { TRIPS = 2000000,
       LENGTH = 3000 };
volatile long in_loop, in_call, live, spread[LENGTH];

__attribute__((noinline)) void put(long value) { in_call = value; } // @put

// It makes no call, so the loop itself must see bursts begin and end.
__attribute__((noinline)) void long_loop(void) {
  for (long i = 0; i < TRIPS; i++) {
    in_loop = i; // @loop
    live = i; // @live
    (void)live;
  }
}

int main(void) {
  long_loop(); // @long
  // dead-store: wasted=15999992 long_loop@loop < main@long | long_loop@loop < main@long

  for (long i = 0; i < TRIPS; i++) {
    put(i); // @a
    put(i); // @b
  }
  // dead-store: wasted=16000000 put@put < main@b | put@put < main@a
  // dead-store: wasted=15999992 put@put < main@a | put@put < main@b
  // silent-store: wasted=16000000 put@put < main@b | put@put < main@a

  // Many of these stores are read only in a gap.
  for (long round = 0; round < 500; round++) {
    for (long i = 0; i < LENGTH; i++)
      spread[i] = round; // @spread
    for (long i = 0; i < LENGTH; i++)
      (void)spread[i];
  }
}
