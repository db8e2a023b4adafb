// A store that the optimiser merged from two has its condition's line, but no caret.
// RUN: %clang_ctx -O2 -g %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=dead-store %t.prof | FileCheck %s
long cell, low, high;

__attribute__((noinline)) void choose(long x) {
  // CHECK:      --> {{.*}}merged-access.c:[[#@LINE+3]]{{$}}
  // CHECK-NEXT: | if (x > 3)
  // CHECK-NEXT: | dead store: 100%
  if (x > 3)
    cell = x / high;
  else
    cell = x / low;
}

// CHECK: | - overwritten here
__attribute__((noinline)) void reset(void) { cell = 0; }

int main(int argc, char **argv) {
  low = high = argc + !argv;
  choose(argc);
  reset();
}
