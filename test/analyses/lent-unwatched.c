// What exists when watching starts may have been handed out before. Newer objects are exact.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC %s -o %t.so && %clang_ctx -O1 %s %t.so -o %t
// RUN: %run_with(start=0) %t && %expect
#ifdef LIBRARY
void keep(const void *pointer) {}
#else
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>

#define AROUND(cell, statement) (STORE(long, cell, 1), FENCED(statement), STORE(long, cell, 2), LOAD(long, cell))

void keep(const void *);

int main(void) {
  static long global;
  long local, *small = malloc(8), *large = malloc(1 << 20);
  keep(&global), keep(&local), keep(small), keep(large);
  ctxsan_start();
  long *newer = OPAQUE((long *)malloc(8));
  AROUND(&global, keep(0)), AROUND(&local, keep(0)), AROUND(small, keep(0)), AROUND(large + 999, keep(0));
  AROUND(small, (void)0); // @between
  AROUND(newer, keep(0)); // @newer
  // dead-store: wasted=8 main@between | main@between
  // dead-store: wasted=8 main@newer | main@newer
}
#endif
