// Each kind of object is named, and with -g so is the field. `footprint` shows every access.
// RUN: %clang_ctx -O1 -g %s -o %t && %run_with(analyses=footprint,objects) %t
// RUN: %expect --metrics=bytes --objects --labelled both fields
// RUN: %clang_ctx -O0 -g %s -o %t && %run_with(analyses=footprint,objects) %t
// RUN: %expect --metrics=bytes --objects --labelled both fields
// RUN: %clang_ctx -O2 %s -o %t && %run_with(analyses=footprint,objects) %t
// RUN: %expect --metrics=bytes --objects --labelled both plain
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>
#include <sys/mman.h>

struct point {
  int x, y;
};
typedef struct {
  long id;
  struct point corner;
  char label[8];
} shape;

char first, second;
shape shapes[100000];
_Alignas(8) char pool[64];

// clang-format off
NOINLINE void poke(volatile void *at) { __atomic_signal_fence(__ATOMIC_SEQ_CST);
  *(volatile char *)at = 1; // @poke
}
// clang-format on

NOINLINE void *untyped(size_t size) {
  void *block = malloc(size); // @untyped
  FENCE();
  return block;
}

NOINLINE void set_corner(volatile shape *item) {
  volatile int *unnamed = &item->corner.x;
  (void)unnamed;
  // clang-format off
  item->corner.y
    = 1; // @corner
  // clang-format on
}

int main(void) {
  poke(&first);  // @first
  poke(&second); // @second
  // footprint(both): bytes=1 poke@poke < main@first [static first]
}
