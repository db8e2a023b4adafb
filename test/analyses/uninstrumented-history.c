// Being taken as read is no load, and leaves the other analyses' history as it was.
// RUN: %clang -O1 -DLIBRARY -c %s -o %t.o && %clang_ctx -O1 %s %t.o -o %t && %run %t && %expect
#ifdef LIBRARY
void look(long *cell) {}
void change(long *cell) { *cell = 9; }
#else
#include "Inputs/access.h"

void look(long *), change(long *);
long cell;

int main(void) {
  LOAD(long, &cell); // @a
  STORE(long, &cell, 0); // @b
  look(&cell);
  STORE(long, &cell, 0); // @c
  LOAD(long, &cell); // @d
  // silent-store: wasted=8 main@c | main@b
  // redundant-load: wasted=8 main@d | main@a

  // A store that puts back what the callee changed is not silent.
  change(&cell);
  LOAD(long, &cell);
  STORE(long, &cell, 0);
  // dead-store: none
  // redundant-load: total bytes=24
}
#endif
