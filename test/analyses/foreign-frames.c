// A variable in an uninstrumented frame has none of the history of the variables that lay there.
// RUN: %clang -O1 -DLIBRARY -c %s -o %t.o && %clang_ctx -O1 %s %t.o -o %t && %run %t && %expect
#ifdef LIBRARY
long ask(void (*answer)(long *)) {
  long cells[64] = {0};
  answer(&cells[32]);
  return cells[32];
}
#else
#include "Inputs/access.h"

long ask(void (*)(long *));

NOINLINE void litter(void) {
  long cells[256];
  for (int i = 0; i < 256; i++)
    STORE(long, cells + i, 0);
}

void answer(long *cell) {
  STORE(long, cell, 0); // @a
  STORE(long, cell, 1); // @b
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    litter();
    ask(answer);
  }
  // dead-store: wasted=16 answer@b < ask < main | answer@a < ask < main
  // silent-store: none
}
#endif
