// In a long run, the objects of a hot access that wastes nothing are sampled. Its total is exact,
// and so are the objects of an access that is not hot.
// RUN: %clang_ctx -O1 %s -o %t
// DEFINE: %{check} = %python %S/Inputs/hot_objects.py %t.prof
// RUN: %run_with(analyses=objects) %t 20000000 && %{check} 20000000 sampled
// RUN: %run_with(analyses=objects:exact_pairs=1) %t 20000000 && %{check} 20000000 exact
// RUN: %run_with(analyses=objects) %t 100000 && %{check} 100000 exact
#include "Inputs/access.h"

long often, seldom, rare;

NOINLINE void change(long *cell) { STORE(long, cell, *(volatile long *)cell + 1); }

// An object has a row only if something of it was wasted.
NOINLINE void waste(long *cell) {
  STORE(long, cell, -1), STORE(long, cell, -2);
  LOAD(long, cell), LOAD(long, cell);
}

int main(int count, char **arguments) {
  long rounds = strtol(arguments[count - 1], NULL, 10);
#pragma nounroll
  for (long i = 0; i < rounds; i++) {
    change(OPAQUE(i % 4 ? &often : &seldom));
    if (i % 100000 == 0)
      change(&rare);
  }
  waste(&often), waste(&seldom), waste(&rare);
}
