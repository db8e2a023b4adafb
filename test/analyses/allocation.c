// Blocks that could be reused, that grow in small steps, or that stay mostly untouched.
// DEFINE: %{all} = %expect all --labelled --metrics=wasted,reusable,alone,grown,copied,untouched
// RUN: %clang_ctx -O0 -fno-builtin %s -o %t && %run %t && %{all}
// RUN: %clang_ctx -O2 -fno-builtin -fno-optimize-sibling-calls %s -o %t
// RUN: %run_with(analyses=allocation) %t && %{all}
// RUN: %run %t && %{all}
// RUN: ctxsan report --all --analysis=allocation %t.prof > %t.txt
// RUN: grep 'was freed before the next' %t.txt && grep 'grows in small steps' %t.txt
// RUN: grep 'Blocks are allocated here again' %t.txt && grep 'Most of these blocks' %t.txt
// RUN: %run_with(analyses=allocation) %t large heap && %expect large --labelled --metrics=wasted,reusable
// RUN: %run_with(analyses=allocation) %t controls && %expect controls --labelled
// RUN: %run %t controls && ctxsan report --format=json %t.prof | not grep '"allocation"'
#include "Inputs/access.h"
#include <stdlib.h>
#include <string.h>

enum { LARGE = 1 << 17 };

static inline __attribute__((always_inline)) void *xmalloc(size_t size) { return malloc(size); }
NOINLINE void *allocate_array(size_t count, size_t size) { return xmalloc(count * size); }
NOINLINE void checked_free(void *block) { free(block); }

NOINLINE void churn(void) {
  for (int i = 0; i < 50; i++) {
    char *block = allocate_array(25, 4); // @new
    checked_free(block); // @old
  }
}

NOINLINE void *node(void) { return malloc(24); } // @node
NOINLINE void drop(void *block) { free(block); } // @drop

NOINLINE void lists(int rounds, int length) {
  void *nodes[8];
#pragma nounroll
  for (int round = 0; round < rounds; round++) {
#pragma nounroll
    for (int i = 0; i < length; i++)
      nodes[i] = node(); // @build
#pragma nounroll
    for (int i = 0; i < length; i++)
      drop(nodes[i]); // @clear
  }
}

NOINLINE void resize(size_t factor, size_t step) {
  char *block = NULL;
  for (size_t i = 0, size = 100; i < 10; i++, size = size * factor + step) {
    char *larger = realloc(block, size); // @realloc
    if (!larger)
      abort();
    block = larger;
  }
  free(block);
}

NOINLINE void replace(size_t factor, size_t step) {
  char *block = NULL;
  for (size_t i = 0, old = 0, size = 100; i < 10; i++, old = size, size = size * factor + step) {
    char *larger = malloc(size); // @larger
    if (block)
      memcpy(larger, block, old);
    free(block); // @smaller
    block = larger;
  }
  free(block);
}

NOINLINE void table(size_t stored, size_t loaded) {
  char *block = calloc(1, LARGE); // @table
  STORE(char, block + stored, 1);
  LOAD(char, block + loaded);
  free(block); // @done
}

// A block is still known after many megabytes of others.
NOINLINE void long_lived(void) {
  static void *others[1 << 19];
  void *kept[64];
#pragma nounroll
  for (int round = 0; round < OPAQUE(2); round++) {
#pragma nounroll
    for (int i = 0; i < 64; i++)
      kept[i] = malloc(24); // @kept
    for (size_t i = 0; !round && i < sizeof others / sizeof *others; i++)
      STORE(void *, &others[i], malloc(24 + i % 3 * 16));
#pragma nounroll
    for (int i = 0; i < 64; i++)
      free(kept[i]); // @dropped
  }
}

int main(int argc, char **argv) {
  if (argc > 2) {
    long_lived();
    return 0;
  }
  if (argc > 1) {
    lists(1, 8);
    resize(2, 0);
    replace(2, 0);
    table(LARGE / 8, 0);
    table(0, LARGE / 2);
    return 0;
  }
  churn(); // @churn
  lists(3, 4); // @lists
  resize(1, 10); // @resize
  replace(1, 10); // @replace
  table(LARGE / 8 - 1, 0); // @sparse
  return 0;
}
// allocation(all): wasted=49 reusable=49 alone=49 churn@new < main@churn | churn@old < main@churn
// allocation(all): wasted=8 reusable=8 alone=2 node@node < lists@build < main@lists | drop@drop < lists@clear < main@lists
// allocation(all): wasted=9 grown=9 resize@realloc < main@resize | resize@realloc < main@resize
// allocation(all): wasted=8 reusable=8 grown=8 copied=1160 replace@larger < main@replace | replace@smaller < main@replace
// allocation(all): wasted=1 untouched=1 table@table < main@sparse | table@done < main@sparse
// allocation(all): total blocks=83 bytes=139260 wasted=75
// allocation(large): wasted=64 reusable=64 long_lived@kept | long_lived@dropped
// allocation(controls): total blocks=30 bytes=466936 wasted=0
