// An object that begins inside a large calloc has no history, and the bytes around it keep theirs.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>

int main(void) {
  char *pool = OPAQUE((char *)calloc(32 << 20, 1)); // @calloc
  for (size_t size = 16; size <= 10 << 20; size *= 80) {
    char *block = pool + 2 * size + 8192;
    ctxsan_object_begin(block, size, "block");
    STORE(char, block, 0), STORE(char, block + size / 2, 0), STORE(char, block + size - 1, 0);
    STORE(char, block - 1, 0), STORE(char, block + size, 0); // @around
  }
  // silent-store: wasted=8 main@around | main@calloc

  // Nor does the next block at this address inherit the zeros.
  FENCED(free(pool));
  pool = OPAQUE((char *)malloc(32 << 20));
  STORE(char, pool + (31 << 20), 0);
}
