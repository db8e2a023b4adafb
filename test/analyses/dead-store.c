// A stored byte is wasted if it is stored again with no read between, and unread if it is freed first.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
// RUN: %run_with(analyses=dead-store) %t && %expect
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=dead-store %s -o %t && %run %t && %expect
#include "Inputs/access.h"

long cell, left_at_exit;
NOINLINE void put(long *to, long value) { STORE(long, to, value); }

int main(void) {
  put(&cell, 1); // @a
  put(&cell, 2); // @b
  // dead-store: wasted=8 put < main@b | put < main@a
  LOAD(long, &cell);
  put(&cell, 3);
  put(&left_at_exit, 1);

  long *block = OPAQUE((long *)malloc(3 * sizeof *block));
  put(&block[0], 1); // @c
  put(&block[1], 1);
  LOAD(long, &block[1]);
  FENCED(free(block)); // @free
  // dead-store: unread=8 main@free | put < main@c
  // dead-store: total bytes=48 wasted=8 unread=8
}
