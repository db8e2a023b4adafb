// RUN: %clang_ctx -fsanitize-ctx-analyses=branch -O0 %s -o %t && %run %t
// RUN: %sums branch 'branches|taken|not_taken|indirect' | %check
// RUN: %rows %t.prof branch --in choose | FileCheck %s --check-prefix=CASES
// RUN: %rows %t.prof branch --in leap | FileCheck %s --check-prefix=LABELS
// RUN: %sums branch mispredicted | FileCheck %s --check-prefix=WRONG
// RUN: ctxsan report %t.prof | FileCheck %s --check-prefix=TEXT

// The optimiser changes the jumps, but not where the calls go.
// RUN: %clang_ctx -fsanitize-ctx-analyses=branch -O2 %s -o %t && %run %t
// RUN: %sums branch 'indirect' | FileCheck %s --check-prefix=OPTIMIZED

// RUN: %clang_ctx %s -o %t && not %run_with(analyses=branch) %t 2>&1 | FileCheck %s --check-prefix=LACKS
// LACKS: -fsanitize-ctx-analyses=branch
#include "Inputs/lines.h"
#include <stdlib.h>

enum { TIMES = 1200 };
volatile int sum;

KEPT int once(int value) { return value + sum; }
KEPT int twice(int value) { return 2 * value + sum; }

// The last callee is uninstrumented, so its edge has no destination.
// CHECK:          call: branches=300 taken=300 indirect=300
// CHECK-NEXT:     call | once: branches=600 taken=600 indirect=600
// CHECK-NEXT:     call | twice: branches=300 taken=300 indirect=300
// OPTIMIZED:      call: indirect=300
// OPTIMIZED-NEXT: call | once: indirect=600
// OPTIMIZED-NEXT: call | twice: indirect=300
KEPT void call(int i) {
  static int (*volatile const callees[])(int) = {once, twice, once, abs};
  callees[i % 4](i);
}

// CHECK-NEXT: choose | choose: branches=1200 taken=1200 indirect=1200
KEPT void choose(int i) {
  switch (i % 6) {
  case 0:
  case 1:
    sum = 1; // CASES-DAG: branches=400 {{.*}} | choose:[[#@LINE]] <
    break;
  case 2:
    sum += 2; // CASES-DAG: branches=200 {{.*}} | choose:[[#@LINE]] <
    break;
  default:
    sum *= 3; // CASES-DAG: branches=600 {{.*}} | choose:[[#@LINE]] <
  }
}

// CHECK-NEXT: leap | leap: branches=1200 taken=1200 indirect=1200
KEPT void leap(int i) {
  static const void *const labels[] = {&&first, &&second, &&second};
  goto *labels[i % 3];
first:
  sum = 1; // LABELS-DAG: branches=400 {{.*}} | leap:[[#@LINE]] <
second:    // Falling in from above is no jump.
  sum = 2; // LABELS-DAG: branches=800 {{.*}} | leap:[[#@LINE]] <
}

// CHECK-NEXT: never: branches=1200 not_taken=1200
KEPT void never(int i) {
  if (i < 0)
    sum = 0;
}

// About half are wrong, and the report says so first.
// CHECK-NEXT: noisy: branches=1200 taken={{[56]..}} not_taken={{[56]..}}
// WRONG: noisy: mispredicted={{[56]..$}}
// TEXT: #1 branch: {{.*}} mispredicted in noisy
// TEXT: The condition follows no short pattern
KEPT void noisy(int i) {
  unsigned long bits = (i + 1) * 0x9E3779B97F4A7C15u;
  if ((bits ^ bits >> 29) * 0xBF58476D1CE4E5B9u >> 63)
    sum = 0;
}

// A pattern is learnt in a few rounds.
// CHECK-NEXT: periodic: branches=1200 taken=400 not_taken=800
// WRONG-NEXT: periodic: mispredicted={{.$}}
KEPT void periodic(int i) {
  if (i % 3 == 0)
    sum = 0;
}

// CHECK-NEXT: repeat: branches=7206 taken=7200 not_taken=6
// CHECK-NEXT: end
#define REPEAT(step)              \
  for (int i = 0; i < TIMES; i++) \
  step(i)
KEPT void repeat(void) {
  REPEAT(call);
  REPEAT(choose);
  REPEAT(leap);
  REPEAT(never);
  REPEAT(periodic);
  REPEAT(noisy);
}

int main(void) { repeat(); }
