// Handing an object over costs what was stored since the last time, and not its size. At a cost
// for each byte, or even each page, this would take hours.
// UNSUPPORTED: qemu
// RUN: %clang -O1 -DLIBRARY -c %s -o %t.o && %clang_ctx -O1 %s %t.o -o %t && %run %t && %expect
#ifdef LIBRARY
void look(const void *pointer) {}
#else
#include "Inputs/access.h"

void look(const void *);
enum { SIZE = 1 << 30,
       STRIDE = 64 << 20 };

int main(void) {
  char *huge = malloc(SIZE);
  static char control;
  for (int i = 0; i < 1000000; i++) {
    STORE(char, huge + i % (SIZE / STRIDE) * STRIDE + STRIDE / 2, i);
    STORE(char, &control, i); // @control
    look(huge);
  }
  // dead-store: wasted=999999 main@control | main@control
  // dead-store: total bytes=2000000
}
#endif
