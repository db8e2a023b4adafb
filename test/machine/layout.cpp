// Units follow each other as in the plain link, which keeps one copy of an inline function.
// Two functions that are exactly the cache's size apart share a set.
// REQUIRES: x86_64
// RUN: %clangxx_ctx -fsanitize-ctx-analyses=icache -O2 -c %s -DFIRST -o first.o
// RUN: %clangxx_ctx -fsanitize-ctx-analyses=icache -O2 -c %s -DMIDDLE -o middle.o
// RUN: %clangxx_ctx -fsanitize-ctx-analyses=icache -O2 -c %s -o last.o
// RUN: %clangxx_ctx -fsanitize-ctx-analyses=icache first.o middle.o last.o -o %t
// RUN: %run_with(icache=8K/1) %t && %sums icache i1_misses | grep -v ^main | %check
// CHECK:      first: i1_misses=1
// CHECK-NEXT: first | last: i1_misses=99
// CHECK-NEXT: last: i1_misses=1
// CHECK-NEXT: last | first: i1_misses=99
// CHECK-NEXT: end

// The control: without the middle unit, they are not.
// RUN: %clangxx_ctx -fsanitize-ctx-analyses=icache first.o last.o -o %t
// RUN: %run_with(icache=8K/1) %t && %sums icache i1_misses | not grep '|'
#define BLOCK __attribute__((noinline, aligned(2048)))

BLOCK inline void shared() { asm volatile("nop"); }
extern "C" void first();

#if defined(FIRST)
BLOCK void first() { asm volatile("nop"); }
auto *first_user = shared;
#elif defined(MIDDLE)
BLOCK void padding() { asm volatile(".skip 3000, 0x90"); }
auto *middle_user = shared;
#else
extern "C" BLOCK void last() { asm volatile("nop"); }

__attribute__((aligned(256))) int main() {
#pragma nounroll
  for (int i = 0; i < 100; i++) {
    first();
    last();
  }
}
#endif
