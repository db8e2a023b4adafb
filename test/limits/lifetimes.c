// No pair spans a realloc, an mremap or an munmap, and what stays mapped keeps its history.
// RUN: for flags in -O2 '-O2 -static'; do %build_both $flags %s && %run_both && %dead_stores --in set | %check || exit; done
#define _GNU_SOURCE
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <errno.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

NOINLINE static void set(void *at) { *(volatile long *)at = 42; }

static char *map(void *at, long size) {
  return mmap(at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
}

int main(void) {
  char *block = NULL;
  for (long size = 8; size <= 64 * MB; size *= 2) {
    char *grown = realloc(block, size);
    block = grown;
    assert(size == 8 || block[size / 2 - 8] == 42);
    set(block), set(block + size - 8); // @grow
  }
  // CHECK: losses: none
  // CHECK-NEXT: wasted=8 set < main@grow | set < main@grow
  free(block);

  char *pages = map(NULL, 3L * PAGE);
  set(pages), set(pages + PAGE), set(pages + 2L * PAGE); // @three
  munmap(pages + PAGE, 1); // The kernel rounds this up.
  map(pages + PAGE, PAGE);
  set(pages + PAGE);
  map(pages + 2L * PAGE, PAGE);
  set(pages + 2L * PAGE);
  // CHECK-NEXT: wasted=8 set < main@kept | set < main@three
  set(pages); // @kept

  // CHECK-NEXT: wasted=8 set < main@refused | set < main@kept
  assert(munmap(pages - 1, PAGE) && errno == EINVAL);
  set(pages); // @refused

  assert(mremap(pages, PAGE, 2L * PAGE, 0) == MAP_FAILED && errno == ENOMEM);

  char *target = map(NULL, PAGE);
  set(target);
  assert(mremap(pages, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, target) == target);
  set(target);
  set(map(pages, PAGE));
  // CHECK-NEXT: end
}
