// Comparing floating-point values raises no flag and fires no trap, nor do the options or the report.
// RUN: %clang_ctx -O1 %s -o %t -lm
// RUN: for width in 16 32 64; do %run_with(vector_bytes=$width:top=3:fp_tolerance=0.03) %t 2>report && %expect || exit; done
#define _GNU_SOURCE
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>
#include <fenv.h>

typedef double doubles __attribute__((vector_size(32)));
typedef float floats __attribute__((vector_size(16)));

#define EACH(type, element)                                                                 \
  do {                                                                                      \
    static type cell;                                                                       \
    STORE(type, &cell, 1), STORE(type, &cell, 1.001), LOAD(type, &cell);                    \
    STORE(type, &cell, __builtin_nans##element("")), LOAD(type, &cell);                     \
    STORE(type, &cell, __builtin_inf()), LOAD(type, &cell);                                 \
    STORE(type, &cell, -__builtin_inf()), LOAD(type, &cell);                                \
    STORE(type, &cell, 1e-44), LOAD(type, &cell), STORE(type, &cell, 0), LOAD(type, &cell); \
  } while (0)

NOINLINE void work(void) {
  EACH(float, f);
  EACH(double, );
  EACH(floats, f);
  EACH(doubles, );
}

int main(void) {
  work();
  ctxsan_dump("flags");
  if (fetestexcept(FE_ALL_EXCEPT))
    return 1;
  feenableexcept(FE_ALL_EXCEPT);
  work();
}
// Twice, one store of each type is dead.
// dead-store: wasted=120 work < main | work < main
