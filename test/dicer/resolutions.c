// The changes that the pass makes for `dice --build`: each keeps the program's results, has its
// effect, and comes with no hooks.
// RUN: python=%python; . %S/Inputs/helpers.sh
// RUN: at() { echo $(grep -n "// @$1$" %s | cut -d: -f1) $2 %s; }
// RUN: build() { CTXSAN_RESOLUTION=$1 %clang_ctx -O2 %s -o changed && ./changed; }
// RUN: { build none; llvm-nm changed | not grep __ctxsan; \
// RUN:   build "shift 64 $(at block 17)"$'\n'"move 192 0 0 table"; } | FileCheck %s
// CHECK:      blocks 0 0 0, table 0, sum 3069
// CHECK-NEXT: blocks 64 128 192, table 192, sum 3069

// The keys end at a page that cannot be read, so the look ahead must stop with the loop.
// RUN: build "prefetch 16 $(at gather 12)" | grep 'sum 3069' > /dev/null
// RUN: llvm-objdump -d changed | grep prefetcht0 > /dev/null
// A chain of loads cannot be looked ahead in.
// RUN: build "prefetch 16 $(at chain 10)" && not grep -q 'ctxsan resolved' changed
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096,
       KEYS = PAGE / sizeof(int) };
_Alignas(PAGE) int table[8] = {0, 1, 2, 3, 4, 5, 6};
int *volatile blocks[3], *volatile where = table;

__attribute__((noinline)) int gather(const int *keys, int count) {
  int sum = 0, at = keys[0];
  for (int i = 0; i < count; i++)
    sum += table[keys[i]]; // @gather
  for (int i = 0; i < count; i++)
    at = table[at]; // @chain
  return sum + at;
}

int main(void) {
  int *keys = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(keys + KEYS, PAGE, PROT_NONE);
  for (unsigned i = 0; i < KEYS; i++)
    keys[i] = i % 7;
  printf("blocks");
  for (int i = 0; i < 3; i++) {
    blocks[i] = aligned_alloc(PAGE, PAGE); // @block
    blocks[i][KEYS - 1] = i;
    printf(" %d", (int)((uintptr_t)blocks[i] % PAGE));
  }
  printf(", table %d, sum %d\n", (int)((uintptr_t)where % PAGE), gather(keys, KEYS) + 2);
  for (int i = 0; i < 3; i++)
    free(blocks[i]);
}
