// Each byte is charged to its own last store or load, whatever the sizes and alignment.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

typedef uint32_t unaligned __attribute__((aligned(1)));
_Alignas(8) char bytes[16];

int main(void) {
  STORE(uint64_t, bytes, 0); // @a
  STORE(unaligned, bytes + 6, 0); // @b: two of its bytes are new, so it is not silent.
  // dead-store: wasted=2 main@b | main@a
  LOAD(uint8_t, bytes + 1); // @c
  STORE(uint8_t, bytes + 2, 0); // @d
  // dead-store: wasted=1 main@d | main@a
  // silent-store: wasted=1 main@d | main@a
  STORE(uint64_t, bytes, 0); // @e
  // dead-store: wasted=4 main@e | main@a
  // dead-store: wasted=2 main@e | main@b
  // dead-store: wasted=1 main@e | main@d
  // silent-store: wasted=5 main@e | main@a
  // silent-store: wasted=2 main@e | main@b
  // silent-store: wasted=1 main@e | main@d

  LOAD(unaligned, bytes + 2); // @f
  LOAD(uint8_t, bytes + 3); // @g
  // redundant-load: wasted=1 main@g | main@f
  LOAD(unaligned, bytes + 1); // @h
  // redundant-load: wasted=1 main@h | main@c
  // redundant-load: wasted=2 main@h | main@f
  // redundant-load: wasted=1 main@h | main@g
}
