// A wide access is compared in 8-byte pieces from its start, and approx needs every lane of a piece.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: for width in 16 32 64; do %run_with(vector_bytes=$width) %t && %expect || exit; done
#include "Inputs/access.h"

typedef int ints __attribute__((vector_size(32)));
typedef float floats __attribute__((vector_size(32)));
ints integers;
floats reals;
_Alignas(8) char text[32], copy[32];

int main(void) {
  STORE(ints, &integers, 1, 2, 3, 4, 5, 6, 7, 8); // @a
  STORE(ints, &integers, 1, 2, 3, 0, 0, 6, 7, 8); // @b
  // silent-store: wasted=16 main@b | main@a

  STORE(floats, &reals, 1, 1, 1, 1, 1, 1, 0, 1); // @c
  STORE(floats, &reals, 1, 1, 1.001f, 1.001f, 1.001f, 2, 0, 1.001f); // @d
  // silent-store: wasted=8 approx=16 main@d | main@c

  // The pieces are [3, 11), [11, 19) and [19, 23); the second holds the byte that differs.
  FENCED(memset(text, 1, 32)); // @e
  STORE(char, text + 18, 2);
  FENCED(memset(text + 3, 1, 20)); // @f
  // silent-store: wasted=12 main@f | main@e

  FENCED(memcpy(copy, text + 3, 20)); // @g
  STORE(char, text + 3, 2);
  FENCED(memcpy(copy, text + 3, 20)); // @h
  // silent-store: wasted=12 main@h | main@g
  // redundant-load: wasted=12 main@h | main@g
}
