// Shadow memory goes back to the system with the memory that it describes.
// RUN: %build_both -O2 %s && %run_both && %dead_stores --in fill | %check
// CHECK:      losses: none
// CHECK-NEXT: end
#define _GNU_SOURCE
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <malloc.h>
#include <sys/mman.h>

// Its shadow is three times as large.
enum { SIZE = 16 << 20 };

NOINLINE static void *fill(void *bytes, long size) {
  for (long i = 0; i < size / 8; i++)
    ((volatile long *)bytes)[i] = i, (void)((volatile long *)bytes)[i];
  return bytes;
}

static void *map(void) {
  return mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(void) {
  mallopt(M_MMAP_THRESHOLD, 128 << 10);
  long before = megabytes("VmRSS");
#define IS_BACK assert(megabytes("VmRSS") - before < 8), before = megabytes("VmRSS")
  munmap(fill(map(), SIZE), SIZE);
  IS_BACK;
  mremap(fill(map(), SIZE), SIZE, 4096, 0);
  IS_BACK;

  enum { PIECE = 64 << 10 };
  char *pieces = fill(map(), SIZE);
  for (long at = 0; at < SIZE; at += PIECE)
    munmap(pieces + at, PIECE);
  IS_BACK;

  free(realloc(fill(malloc(SIZE), SIZE), 8));
  IS_BACK;

  // Blocks of this size have mappings of their own.
  enum { BLOCK = 256 << 10 };
  static void *blocks[SIZE / BLOCK];
  for (int i = 0; i < SIZE / BLOCK; i++)
    blocks[i] = fill(malloc(BLOCK), BLOCK);
  for (int i = 0; i < SIZE / BLOCK; i++)
    free(blocks[i]);
  IS_BACK;

  free(fill(malloc(SIZE), SIZE));
  IS_BACK;
}
