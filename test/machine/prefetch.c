// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run_with(analyses=cache:cache=1K/2:cache_line=64) %t
// RUN: %sums cache 'prefetches|l1_(cold|capacity|conflict|prefetch_evicted|unused_bytes)' | %check
// RUN: %run_with(analyses=cache:cache=1K/2:cache_line=64:prefetch=1) %t
// RUN: %sums cache 'prefetches|l1_misses' | FileCheck %s --check-prefix=STRIDE
#include "Inputs/lines.h"

LINES(kept, 16);
LINES(unwanted, 16);
LINES(wanted, 8);
LINES(strided, 310);

// Prefetches that nobody uses push out all that fill() had fetched.
// CHECK:      again: l1_unused_bytes=896
// CHECK-NEXT: again | pollute: l1_prefetch_evicted=16
// CHECK-NEXT: fill: l1_cold=16 l1_unused_bytes=896
// CHECK-NEXT: pollute: prefetches=16 l1_unused_bytes=1024
KEPT void fill(void) {
  for (int line = 0; line < 16; line++)
    kept[line][0];
}
KEPT void pollute(void) {
  for (int line = 0; line < 16; line++)
    __builtin_prefetch((const void *)unwanted[line]);
}
KEPT void again(void) {
  for (int line = 0; line < 16; line++)
    kept[line][1];
}

// A line that is there is not fetched again, nor is a null pointer's. No load misses.
// CHECK-NEXT: timely: prefetches=8 l1_unused_bytes=448
KEPT void timely(const void *null) {
  for (int line = 0; line < 8; line++) {
    __builtin_prefetch((const void *)wanted[line]);
    __builtin_prefetch((const void *)&wanted[line][1]);
    __builtin_prefetch(null);
    wanted[line][0];
  }
}

// The prefetcher needs three addresses, and ends two strides past the last.
// CHECK-NEXT: walk: l1_cold=100 l1_unused_bytes=5600
// CHECK-NEXT: end
// STRIDE: walk: prefetches=99 l1_misses=3
KEPT void walk(void) {
  for (int line = 0; line < 300; line += 3)
    strided[line][0];
}

int main(void) {
  fill();
  pollute();
  again();
  timely(0);
  walk();
}
