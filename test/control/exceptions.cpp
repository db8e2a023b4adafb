// Destructors and handlers run under their own function, and not under the code that threw.
// RUN: for flags in -O0 -O2 '-O2 -static'; do \
// RUN:   %buildxx_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"
#include "../harness/memory.h"

struct Guard {
  NOINLINE ~Guard() { put(); }
};

NOINLINE static void fail(int value) {
  put();
  throw value;
}

NOINLINE static void guarded(int value) {
  Guard guard;
  fail(value);
}

NOINLINE static void rethrow() {
  try {
    fail(-1);
  } catch (...) {
    put(); // @caught
    get();
    throw;
  }
}

int main() {
  long before = 0, sum = 0;
  for (int i = 0; i < 20000; i++) {
    before = i == 1 ? megabytes("VmHWM") : before;
    try {
      guarded(i); // @try
    } catch (int value) {
      put(); // @catch
      get();
      sum += value;
    }
  }
  assert(megabytes("VmHWM") - before < 2);
  // CHECK: losses: none
  // CHECK-NEXT: wasted=160000 put < Guard::~Guard < guarded < main@try | put < fail < guarded < main@try
  // CHECK-NEXT: wasted=160000 put < main@catch | put < Guard::~Guard < guarded < main@try
  // CHECK-NEXT: wasted=8 put < rethrow@caught < main | put < fail < rethrow < main
  // CHECK-NEXT: end
  try {
    rethrow();
  } catch (int value) {
    printf("%ld %d\n", sum, value);
  }
}
