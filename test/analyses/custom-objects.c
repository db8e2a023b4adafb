// ctxsan_object_begin and ctxsan_object_end give a pool's blocks the lifetimes of heap blocks.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect annotated
// RUN: %clang_ctx -O1 -DPLAIN %s -o %t && %run %t && %expect plain
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>
#include <sys/ioctl.h>

#ifdef PLAIN
#define ctxsan_object_begin(...)
#define ctxsan_object_end(...)
#endif

_Alignas(8) char pool[1 << 17];

NOINLINE void twice(char *block, size_t size) {
  for (int i = 0; i < 2; i++) {
    ctxsan_object_begin(block, size, "block");
    STORE(char, block + size - 1, 1); // @store
    ctxsan_object_end(block); // @end
  }
}

int main(void) {
  twice(pool, 16);
  twice(pool + 17, 3);
  twice(pool + 64, 100000);
  // dead-store(annotated): unread=6 twice@end < main | twice@store < main
  // silent-store(annotated): none
  // dead-store(plain): wasted=3 twice@store < main | twice@store < main
  // silent-store(plain): wasted=3 twice@store < main | twice@store < main

  // Only the block that is handed over is taken as read, and not the pool around it.
  char *heap = OPAQUE((char *)malloc(32));
  ctxsan_object_begin(heap, 16, "handed");
  ctxsan_object_begin(heap + 16, 16, "kept");
  STORE(long, heap + 8, 1);
  STORE(long, heap + 16, 1); // @a
  ioctl(-1, 0, heap);
  STORE(long, heap + 8, 2);
  STORE(long, heap + 16, 2); // @b
  // dead-store(annotated): wasted=8 main@b | main@a
}
