// A finding says which value most of its silent stores have, whichever path in the runtime takes
// them. The first 256 at a site are all tallied; of more, a sample.
// RUN: %clang_ctx -O1 %s -o %t && %run %t
// RUN: %python %S/Inputs/dominant.py %t.prof silent-store | %check
// RUN: ctxsan report --analysis=silent-store %t.prof | FileCheck %s --check-prefix=TEXT
// TEXT: #1 silent-store: {{.*}} in many
// TEXT: = value: {{(8[7-9]|9[0-3])}}% zero

// RUN: %run_with(analyses=objects) %t
// RUN: %python %S/Inputs/dominant.py %t.prof silent-store | %check
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=scope %s -o scoped
// RUN: %run ./scoped && %python %S/Inputs/dominant.py %t.prof silent-store | %check

// Profiles add up: 90 zeros and 10 sevens, and then 100 sevens.
// RUN: mv %t.prof first.prof && %run %t sevens
// RUN: %python %S/Inputs/dominant.py first.prof %t.prof silent-store | FileCheck %s --check-prefix=MERGED
// MERGED: few: 7 0.55

// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=redundant-compute %s -o %t && %run %t
// RUN: %python %S/Inputs/dominant.py %t.prof redundant-compute | FileCheck %s --check-prefix=OPERAND
// The zeros are all one constant, so 179 products of zero are repeats, and 10 others.
// OPERAND: scale: operand 2 is 95% zero
#include "Inputs/access.h"

#include <string.h>

enum { FEW = 100,
       MANY = 20000 };
typedef float floats __attribute__((vector_size(16)));

// CHECK: bulk: 0 0.75
NOINLINE void bulk(long *to, const long *from) { memcpy(to, from, FEW * sizeof *to); }
// CHECK-NEXT: few: 0 0.90
NOINLINE void few(int *to, int value) { STORE(int, to, value); }
// CHECK-NEXT: lanes: -2.5 0.75
NOINLINE void lanes(floats *to, floats value) { *to = value; }
// CHECK-NEXT: many: 0 0.{{(8[7-9]|9[0-3])}}
NOINLINE void many(double *to, double value) { *to = value; }
// CHECK-NEXT: misaligned: -3 1.00
NOINLINE void misaligned(char *to, int value) { memcpy(to + 1, &value, sizeof value); }

// CHECK-NEXT: scale: 0 1.00
volatile double factor = 0.5, product;
NOINLINE void scale(const double *by) { product = factor * *by; }
// CHECK-NEXT: varied: none
NOINLINE void varied(int *to, int value) { STORE(int, to, value); }

int ints[FEW], others[FEW];
long longs[FEW], sparse[FEW];
double reals[MANY];
floats vectors[FEW];
_Alignas(8) char bytes[8];

int main(int argc, char **argv) {
  for (int i = 0; i < FEW; i += 4)
    sparse[i] = i + 1;
  for (int round = 0; round < OPAQUE(2); round++) {
    for (int i = 0; i < FEW; i++) {
      few(&ints[i], argc > 1 || i % 10 == 3 ? 7 : 0);
      varied(&others[i], i % 3);
      lanes(&vectors[i], (floats){-2.5f, (float)i, -2.5f, -2.5f});
      misaligned(OPAQUE(&bytes[0]), OPAQUE(-3));
    }
    bulk(OPAQUE(&longs[0]), sparse);
    for (int i = 0; i < 5 * MANY; i++)
      many(&reals[i % MANY], i % 10 ? 0 : i % MANY + 1);
    for (int i = 0; i < FEW; i++)
      scale(&reals[i]);
  }
}
