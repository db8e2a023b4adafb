// A stack variable begins with no history in each call, and each time that its block is entered.
// RUN: for level in 0 1 2 3; do %clang_ctx -O$level %s -o %t && %run %t && %expect --labelled || exit; done
#include "Inputs/access.h"
#include <alloca.h>

// With any history, the first store would be silent and would end a dead one.
#define USE(cell) (*(volatile long *)(cell) = 1, (void)*(volatile long *)(cell), *(volatile long *)(cell) = 1)

struct big {
  long words[5];
};

NOINLINE void local(void) {
  long cell;
  USE(&cell); // @local
}

NOINLINE void in_loop(int trips) {
  for (int i = 0; i < trips; i++) {
    long cell, array[1000];
    USE(&cell); // @body
    USE(&array[999]); // @array
  }
}

NOINLINE void variable_length(int trips) {
  for (int i = 0; i < trips; i++) {
    long array[trips];
    USE(array); // @vla
  }
}

NOINLINE void allocated(int size) {
  long *cell = alloca(size);
  USE(cell); // @alloca
}

NOINLINE void by_value(struct big copy) {
  USE(copy.words); // @parameter
}

static inline __attribute__((always_inline)) void inlined(void) {
  long cell;
  USE(&cell); // @inlined
}

NOINLINE void outlives_loop(int trips) {
  long cell;
  for (int i = 0; i < trips; i++)
    *(volatile long *)&cell = i; // @control
}

struct big big;

int main(void) {
  for (int i = 0; i < 3; i++)
    local();
  for (int i = 0; i < 3; i++)
    allocated(OPAQUE(16));
  for (int i = 0; i < 3; i++)
    by_value(big);
  for (int i = 0; i < 3; i++)
    inlined();
  in_loop(OPAQUE(3));
  variable_length(OPAQUE(3));
  outlives_loop(OPAQUE(3));
}
// Only the last store of each use is silent.
// silent-store: wasted=24 local@local | local@local
// silent-store: wasted=24 in_loop@body | in_loop@body
// silent-store: wasted=24 in_loop@array | in_loop@array
// silent-store: wasted=24 variable_length@vla | variable_length@vla
// silent-store: wasted=24 allocated@alloca | allocated@alloca
// silent-store: wasted=24 by_value@parameter | by_value@parameter
// silent-store: wasted=24 inlined@inlined | inlined@inlined
// dead-store: wasted=16 outlives_loop@control | outlives_loop@control
