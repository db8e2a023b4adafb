// A store is silent if every byte was stored before and keeps its value. Only here does calloc store.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

int cell;
union {
  short half;
  int whole;
} partly;
NOINLINE void put(int *to, int value) { STORE(int, to, value), LOAD(int, to); }

int main(void) {
  put(&cell, 0); // @a: it held 0, but was never stored.
  put(&cell, 0); // @b
  // silent-store: wasted=4 put < main@b | put < main@a
  put(&cell, 256); // Three of its bytes stay as they were.

  STORE(short, &partly.half, 0), LOAD(short, &partly.half);
  put(&partly.whole, 0);

  int *small = OPAQUE((int *)calloc(4, sizeof(int))); // @small
  put(&small[0], 0); // @c
  put(&small[1], 1);
  // silent-store: wasted=4 put < main@c | main@small

  enum { MANY = 16 << 20 };
  int *large = OPAQUE((int *)calloc(MANY, sizeof(int))); // @large
  for (int i = 0; i < 3; i++)
    put(&large[i * (MANY - 1) / 2], 0); // @d
  // silent-store: wasted=12 put < main@d | main@large
  FENCED(free(small));
  FENCED(free(large));
  // silent-store: total bytes=38 wasted=20 approx=0
  // dead-store: total bytes=38 wasted=0 unread=0
}
