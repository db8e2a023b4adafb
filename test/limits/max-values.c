// Past max_values, redundant-compute forgets distant results and says so, but still finds near ones.
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=redundant-compute %s -o %t
// RUN: %run %t && %rows %t.prof redundant-compute | FileCheck %s --check-prefix=ALL
// RUN: %run_with(max_values=2048) %t && %rows %t.prof redundant-compute | FileCheck %s --check-prefix=FEW
// ALL: wasted=200001
// ALL-NEXT: losses: none
// One pair may straddle each of the two changes of table.
// FEW: wasted={{(19999[89]|200000)}}
// FEW-NEXT: losses: values
#include "../analyses/Inputs/operations.h"

NOINLINE void add(int x, int y) { keep(x + y); }

int main(void) {
  int first = fresh(), second = fresh();
  add(first, second);
  for (int i = 0; more(i, 200000); i++) {
    int x = fresh(), y = fresh();
    add(x, y);
    add(y, x);
  }
  add(first, second);
}
