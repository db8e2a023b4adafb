// A function may copy its input from a large struct, and its result into one.
// RUN: %clang_ctx -O2 %s -o %t && %run %t && %expect --labelled --metrics=wasted
#include "Inputs/access.h"

struct matrix {
  unsigned long cells[64];
} plain, mixed;

NOINLINE void mix(const struct matrix *from, struct matrix *to) {
  struct matrix copy = *from;
  for (unsigned long i = 0; i < 200; i++)
    copy.cells[i * 7 % 64] += copy.cells[i % 64] * 3 + 1;
  *to = copy;
}

int main(void) {
  for (int i = 0; i < OPAQUE(40); i++)
    FENCED(mix(OPAQUE(&plain), OPAQUE(&mixed))); // @same
  for (int i = 0; i < OPAQUE(40); i++)
    FENCED((plain.cells[63]++, mix(OPAQUE(&plain), OPAQUE(&mixed))));
}
// repeated-call: wasted=39 main@same | main@same
