// A gap erases the history of every kind of access, and takes no more as read than it must.
// RUN: %clang_ctx -O2 %s -o %t
// DEFINE: %{totals} = ctxsan report --format=json %t.prof | %python -c 'import json, sys; \
// DEFINE:   found = json.load(sys.stdin)["analyses"]; \
// DEFINE:   print(*(found[name]["totals"].get("wasted", 0) for name in sys.argv[1:]), end=".")' \
// DEFINE:   dead-store silent-store redundant-load

// RUN: %run %t gap && %{totals} | FileCheck %s --check-prefix=GAP
// GAP: {{^}}0 0 0.

// The control: each of the 1 + 2 + 4 + 8 + 16 + 8 + 3000 bytes is then wasted in all three ways.
// RUN: %run %t none && %{totals} | FileCheck %s --check-prefix=NONE
// NONE: {{^}}3039 3039 3039.

// A block that began in a gap is lent, but no other thread can be reading it.
// RUN: %run_with(start=0) %t old && %{totals} | FileCheck %s --check-prefix=OLD
// OLD: {{^}}8 0 0.
#include <ctxsan/ctxsan.h>
#include <stdlib.h>
#include <string.h>

typedef long pair __attribute__((vector_size(16)));
typedef long misaligned __attribute__((aligned(1)));

// Each part has cards of its own, and the last two cross from one card into the next.
enum { APART = 4096,
       RANGE = 3000 };
static _Alignas(APART) char loaded[7][APART], stored[7][APART];
static _Atomic long flag;

#define COPY(type, part, offset) \
  *(volatile type *)&stored[part][offset] = *(volatile type *)&loaded[part][offset]

__attribute__((noinline)) static void copy_each(char *to, const char *from) {
  COPY(char, 0, 0);
  COPY(short, 1, 0);
  COPY(int, 2, 0);
  COPY(long, 3, 0);
  COPY(pair, 4, 0);
  COPY(misaligned, 5, 509);
  memcpy(to, from, RANGE);
}

int main(int argc, char **argv) {
  if (argc < 2)
    return 2;
  if (argv[1][0] == 'o') {
    volatile long *block = malloc(sizeof *block);
    ctxsan_start();
    *block = 1;
    flag++;
    *block = 2;
    ctxsan_stop();
    free((void *)block);
    return 0;
  }
  int has_gap = argv[1][0] == 'g';
  copy_each(stored[6] + argc, loaded[6] + argc);
  if (has_gap) {
    ctxsan_stop();
    ctxsan_start();
  }
  copy_each(stored[6] + argc, loaded[6] + argc);
}
