// Nothing is counted while watching is off, no pair spans a gap, and dumps are cumulative.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run %t && %expect early late
// RUN: rm %t.1.prof && %run_with(start=0) %t && %expect late
// RUN: mv %t.1.prof %t.prof && %expect
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>

long early, cell, late;

// Watching starts in a frame that was entered without it.
NOINLINE void deep(void) {
  ctxsan_start();
  STORE(long, &cell, 1); // @a
  STORE(long, &cell, 1); // @b
}

int main(void) {
  STORE(long, &early, 1), STORE(long, &early, 2); // @early
  // dead-store(early): wasted=8 main@early | main@early
  deep();
  // dead-store: wasted=8 deep@b < main | deep@a < main
  // silent-store: wasted=8 deep@b < main | deep@a < main
  ctxsan_dump("first");

  long *block = OPAQUE((long *)malloc(8));
  STORE(long, block, 1);
  ctxsan_stop();
  LOAD(long, &cell), LOAD(long, &cell), LOAD(long, block);
  STORE(long, &late, 1), STORE(long, &late, 1);
  ctxsan_start();
  STORE(long, &cell, 1);
  FENCED(free(block));

  STORE(long, &late, 1); // @c
  ctxsan_start(); // It is on already, and keeps its history.
  STORE(long, &late, 2); // @d
  // dead-store(late): wasted=8 main@d | main@c
  // redundant-load: total bytes=0
}
