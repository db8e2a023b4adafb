// A load is redundant if every byte has the value that its last load saw, whatever was stored between.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

int cell, other;
NOINLINE void get(int *from) { LOAD(int, from); }

int main(void) {
  get(&cell); // @a
  get(&cell); // @b
  // redundant-load: wasted=4 get < main@b | get < main@a
  STORE(int, &cell, 7);
  STORE(int, &cell, 0);
  get(&cell); // @c
  // redundant-load: wasted=4 get < main@c | get < main@b
  STORE(int, &cell, 256);
  get(&cell);

  LOAD(char, &other);
  get(&other); // Three of its bytes were never loaded.
  // redundant-load: total bytes=21 wasted=8 approx=0
}
