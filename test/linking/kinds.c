// Every kind of executable gives the same profile, from constructors to destructors.
// RUN: %clang_ctx -O2 -fPIC -ffunction-sections -fdata-sections -fvisibility=hidden -c %s -o program.o
// RUN: for linker in bfd lld; do for kind in -pie -no-pie -static -static-pie; do for extra in '' -Wl,--gc-sections,-z,now,-s; do \
// RUN:   %clang_ctx -fuse-ld=$linker $kind $extra program.o -o watched && %run ./watched && \
// RUN:   %dead_stores --in waste | %check || exit; done; done; done
// RUN: %clang_ctx -O2 -fno-pic -no-pie %s -o watched && %run ./watched && %dead_stores --in waste | %check
// RUN: %clang_ctx -O2 -mcmodel=large -fno-plt %s -o watched && %run ./watched && %dead_stores --in waste | %check
// REQUIRES: lld
#include "../harness/cell.h"

#include <stdlib.h>

static int stage;

// CHECK:      losses: none
// CHECK-NEXT: wasted=48 waste < first | waste < first
// CHECK-NEXT: wasted=40 waste < second | waste < second
// CHECK-NEXT: wasted=32 waste < compare < {{.+}} < main | waste < compare < {{.+}} < main
// CHECK-NEXT: wasted=24 waste < main | waste < main
// CHECK-NEXT: wasted=16 waste < handler | waste < handler
// CHECK-NEXT: wasted=8 waste < last | waste < last
// CHECK-NEXT: end
__attribute__((constructor(101))) static void first(void) { waste(6), assert(stage++ == 0); }
__attribute__((constructor)) static void second(void) { waste(5), assert(stage++ == 1); }
static void handler(void) { waste(2), assert(stage++ == 3); }
__attribute__((destructor(101))) static void last(void) { waste(1), assert(stage++ == 4); }

static int compare(const void *a, const void *b) {
  waste(4);
  return 0;
}

int main(void) {
  atexit(handler);
  qsort((int[2]){0}, 2, sizeof(int), compare);
  waste(3), assert(stage++ == 2);
}
