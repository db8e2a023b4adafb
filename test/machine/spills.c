// A finding names its loop, and the call or the pressure that forces the spill.
// RUN: %clang_ctx -fsanitize-ctx-analyses=spills -O2 %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=spills %t.prof | tr -s ' \n' ' ' | FileCheck %s
// RUN: %sums spills 'spills|reloads' | FileCheck %s --check-prefix=ROWS
// RUN: %rows %t.prof spills --in pass_many | FileCheck %s --check-prefix=PUSHES
// RUN: %rows %t.prof spills --in pass_struct | FileCheck %s --check-prefix=STRUCT

// Every view and export has it.
// RUN: ctxsan annotate %t.prof | grep reloads
// RUN: ctxsan diff --fail-above=spills.reloads=0 %t.prof %t.prof
// RUN: for to in html callgrind folded dot sarif; do \
// RUN:   ctxsan export --to=$to --analysis=spills -o out %t.prof && grep -q pressure out || exit; done

// RUN: %clang_ctx %s -o %t && not %run_with(analyses=spills) %t 2>&1 | FileCheck %s --check-prefix=LACKS
// LACKS: -fsanitize-ctx-analyses=spills
#include "Inputs/lines.h"

typedef double pair __attribute__((vector_size(16)));

volatile int times = 1000;
volatile double real = 1;
volatile pair both = {1, 2};

KEPT void opaque(void) { real = 1; }

// No call keeps a whole vector register.
// ROWS: across_call | across_call: spills=1000 reloads=1000
KEPT void across_call(int count) {
#pragma nounroll
  // CHECK-DAG: The call to opaque at spills.c:[[#@LINE+3]] may overwrite floating-point or vector registers, so 1 value waits on the stack. Let it be inlined, or move it out of the loop at spills.c:[[#@LINE+1]]
  for (int i = 0; i < count; i++) {
    pair kept = both;
    opaque();
    both = kept;
  }
}

#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define FORTY(X) EIGHT(X, a) EIGHT(X, b) EIGHT(X, c) EIGHT(X, d) EIGHT(X, e)
#define LOAD(name) double name = real;
#define STORE(name) real = name;

// ROWS-NEXT: pressure: spills={{[1-9][0-9]*}}000 reloads={{[1-9][0-9]*}}000
// ROWS-NEXT: end
KEPT void pressure(int count) {
#pragma nounroll
  // CHECK-DAG: Register pressure: the loop at spills.c:[[#@LINE+1]] needs more floating-point or vector registers than there are
  for (int i = 0; i < count; i++) {
    FORTY(LOAD)
    FORTY(STORE)
  }
}

KEPT void ten(double a, double b, double c, double d, double e, double f, double g, double h,
              double i, double j) {
  real = a + b + c + d + e + f + g + h + i + j;
}

KEPT void pass_many(int count) {
  // CHECK-DAG: This call passes arguments on the stack.
  for (int i = 0; i < count; i++)
    ten(0, 0, 0, 0, 0, 0, 0, 0, real, real); // PUSHES: pushes=2000 {{.*}}pass_many:[[#@LINE]] <
}

struct two {
  double first, second;
};

KEPT void take_struct(double a, double b, double c, double d, double e, double f, double g,
                      double h, struct two last) {
  real = a + b + c + d + e + f + g + h + last.first + last.second;
}

// Its copy takes one store or two.
KEPT void pass_struct(int count, const struct two *given) {
  for (int i = 0; i < count; i++)
    take_struct(0, 0, 0, 0, 0, 0, 0, 0, *given); // STRUCT: pushes={{[12]}}000 {{.*}}pass_struct:[[#@LINE]] <
}

int main(void) {
  across_call(times);
  pressure(times);
  pass_many(times);
  pass_struct(times, &(struct two){1, 2});
}
