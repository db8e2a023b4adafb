// Past max_contexts the totals stay exact, memory stays bounded, and the loss is recorded.
// RUN: %clang_ctx -O2 %s -o watched
// RUN: for limit in 1 100 5000; do %run_with(max_contexts=$limit) ./watched && \
// RUN:   %dead_stores --by=function | %check || exit; done
// CHECK:      total bytes=16777216 wasted=8388608 unread=0
// CHECK-NEXT: losses: contexts={{[0-9]+}}
// CHECK-NEXT: bytes=16777216 wasted=8388608 waste
// CHECK-NEXT: end
#include "../harness/cell.h"
#include "../harness/memory.h"

// 4^10 paths lead to waste().
#define LEVEL(name, next) \
  NOINLINE static void name(void) { next, next, next, next; }
LEVEL(a, waste(1))
LEVEL(b, a())
LEVEL(c, b())
LEVEL(d, c())
LEVEL(e, d())
LEVEL(f, e())
LEVEL(g, f())
LEVEL(h, g())
LEVEL(i, h())
LEVEL(j, i())

int main(void) {
  j();
  assert(megabytes("VmHWM") < 16);
}
