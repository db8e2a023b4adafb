// Calls belong to the callee, and loads and stores to their own sites.
// RUN: %clang_ctx -O1 %s -o %t && %run_with(analyses=calls) %t && %expect --metrics=calls,loads,stores
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=calls %s -o %t && %run %t && %expect --metrics=calls,loads,stores
// RUN: %rows %t.prof calls --in leaf --by=function | FileCheck %s
// CHECK: {{^}}calls=12 instructions=48 loads=24 stores=12 leaf
#include "Inputs/access.h"

long cell;

// Four instructions: two loads, a store and the return.
NOINLINE void leaf(void) { LOAD(long, &cell), STORE(long, &cell, 1), LOAD(long, &cell); }

NOINLINE void repeat(int trips) {
  for (int i = 0; i < trips; i++)
    leaf();
}

NOINLINE void quiet_loop(int trips) {
  for (int i = 0; i < trips; i++)
    if (i % 4 == 0)
      STORE(long, &cell, i); // @sometimes
}

int main(void) {
  repeat(OPAQUE(10)); // @ten
  void (*by_pointer)(int) = OPAQUE(&repeat);
  by_pointer(OPAQUE(2)); // @two
  quiet_loop(OPAQUE(100000));
}
// calls: calls=1 main
// calls: calls=1 repeat < main@ten
// calls: calls=10 loads=20 stores=10 leaf < repeat < main@ten
// calls: calls=1 repeat < main@two
// calls: calls=2 loads=4 stores=2 leaf < repeat < main@two
// calls: calls=1 quiet_loop < main
// calls: stores=25000 quiet_loop@sometimes < main
// calls: total calls=16 loads=24 stores=25012
