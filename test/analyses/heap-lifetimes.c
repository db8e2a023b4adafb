// A heap block or a mapping begins with no history, even at an address that had some.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
// RUN: %clang_ctx -O1 -static %s -o %t && %run %t && %expect
#define _GNU_SOURCE
#include "Inputs/access.h"
#include <malloc.h>
#include <sys/mman.h>

// Any history would make its load redundant, or its first store silent or the end of a dead one.
NOINLINE void *use(void *object) {
  long *cell = (long *)object + 4;
  STORE(long, cell, 1);
  LOAD(long, cell);
  STORE(long, cell, 1); // @last
  return object;
}

NOINLINE void *aligned(void) {
  void *block;
  return posix_memalign(&block, 64, 64) ? NULL : block;
}

void *map(void *at) { return mmap(at, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0); }

int main(void) {
  for (int i = 0; i < 2; i++) {
    void *blocks[] = {malloc(64), malloc(100000), malloc(8 << 20), aligned_alloc(64, 64), memalign(64, 64), valloc(64), aligned()};
    for (int j = 0; j < 7; j++)
      FENCED(free(use(blocks[j]))); // @heap
  }
  // dead-store: unread=112 main@heap | use@last < main@heap
  // silent-store: wasted=112 use@last < main@heap | use < main@heap

  // What realloc keeps, it has read; and the result is a new block, even in the same place.
  void *block = use(malloc(64)); // @realloc
  for (int i = 0; i < 3; i++)
    block = use(realloc(block, OPAQUE(i == 1 ? 1 << 20 : 48))); // @again
  // silent-store: wasted=8 use@last < main@realloc | use < main@realloc
  // silent-store: wasted=24 use@last < main@again | use < main@again

  // Another process may read a mapping, so its end wastes nothing.
  void *page = NULL;
  for (int i = 0; i < 3; i++) {
    page = use(map(page)); // @map
    if (i == 1)
      munmap(page, 4096);
  }
  // silent-store: wasted=24 use@last < main@map | use < main@map
  // redundant-load: none
}
