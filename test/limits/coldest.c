// When contexts explode, the hot ones keep their paths, even if they come last.
// RUN: %clang_ctx -O2 %s -o watched
// RUN: %run_with(max_contexts=20000) ./watched && %dead_stores >rows && %check <rows
// CHECK: total bytes=25048592 wasted=24524288 unread=0
// CHECK: losses: contexts={{[0-9]+}}
// CHECK: wasted=16000000 waste < a < late < main | waste < a < late < main
// CHECK: wasted=8000000 waste < early < main | waste < early < main

// A call that is as old as the explosion has to recur before it gets a context of its own.
// RUN: %run_with(max_contexts=20000) ./watched earns place && %dead_stores | grep -E '^wasted=7[0-9]{6} waste < a < phase < main '

// A few contexts can make many pairs. Those are bounded too, and each function's sums stay exact.
// RUN: %run_with(max_contexts=5000) ./watched pairs && %dead_stores >rows && test $(wc -l <rows) -lt 10000
// RUN: %dead_stores --by=function | %check --check-prefix=PAIRS
// PAIRS:      total bytes=2097152 wasted=2088960 unread=0
// PAIRS-NEXT: losses: contexts={{[0-9]+}}
// PAIRS-NEXT: bytes=2097152 wasted=2088960 scatter

// The control: under the default limit, nothing is merged.
// RUN: %run ./watched pairs && %dead_stores >rows && grep 'losses: none' rows && test $(wc -l <rows) -gt 60000
#include "../harness/cell.h"

#define CALLER(name, calls)           \
  NOINLINE static void name(long n) { \
    calls;                            \
    __asm__ volatile("");             \
  }
// Calls to one function from one line would be one context.
#define FAN(name, next)    \
  CALLER(name##1, next(n)) \
  CALLER(name##2, next(n)) \
  CALLER(name##3, next(n)) \
  CALLER(name##4, next(n)) \
  CALLER(name, (name##1(n), name##2(n), name##3(n), name##4(n)))

// 4^8 paths lead from i() to waste().
CALLER(a, waste(n))
FAN(b, a)
FAN(c, b)
FAN(d, c)
FAN(e, d)
FAN(f, e)
FAN(g, f)
FAN(h, g)
FAN(i, h)
CALLER(early, waste(n))
CALLER(late, a(n))

NOINLINE static void phase(long explosions, long calls) {
  while (explosions--)
    i(1);
#pragma clang loop unroll(disable)
  while (calls--)
    a(10);
}

// 4^4 paths lead from z() to scatter().
static volatile long cells[1024];
NOINLINE __attribute__((disable_sanitizer_instrumentation)) static unsigned any_cell(void) {
  static unsigned long state;
  return (state = state * 6364136223846793005U + 1) >> 54;
}
CALLER(scatter, cells[any_cell()] = n)
FAN(w, scatter)
FAN(x, w)
FAN(y, x)
FAN(z, y)

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 2) {
    phase(argc - 3, argc - 2);
    phase(argc - 2, 100000L * (argc - 2));
    return 0;
  }
  if (argc > 1) {
    for (long round = 0; round < 1024; round++)
      z(round);
    return 0;
  }
  early(1000000L * argc);
  i(argc);
  late(2000000L * argc);
}
