// A program's own allocator wins over our interceptors and over libc's, and we never call it.
// RUN: %clang_ctx -O1 -fno-builtin %s -o dynamic && %clang_ctx -O1 -fno-builtin %s -o static -static
// RUN: for program in dynamic static; do \
// RUN:   %status ./$program | FileCheck %s && %wasted *.$program.*.prof | grep 'stores=2$' || exit; done
// CHECK: exited with 0
#include "Inputs/waste.h"

#include <string.h>
#include <unistd.h>

static _Alignas(16) char pool[1 << 20];
static size_t used;
static int is_closed;

void *malloc(size_t size) {
  if (is_closed)
    _exit(1);
  void *block = pool + used;
  used += (size + 15) & -16;
  return block;
}

void *calloc(size_t count, size_t size) { return malloc(count * size); }
void free(void *block) {}

void *realloc(void *block, size_t size) {
  void *moved = malloc(size);
  return block ? memmove(moved, block, size) : moved;
}

int main(void) {
  char *copy = strdup("text");
  assert(copy >= pool && copy < pool + sizeof pool);
  waste(2);
  is_closed = 1;
}
