// An interpreter that dispatches by computed gotos, with an `asm goto` for good measure.
// RUN: for flags in -O0 -O2 '-O2 -fPIC'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"

#include <stdio.h>

enum { SET,
       RESET,
       READ,
       LOOP };

NOINLINE static long interpret(const char *code, long turns) {
  static const void *const labels[] = {&&set, &&reset, &&read, &&loop};
  const char *next = code;
  long steps = 0;
#define DISPATCH goto *labels[steps++, (int)*next++]
  DISPATCH;
set:
  put(); // @set
  DISPATCH;
reset:
  put(); // @reset
  DISPATCH;
read:
  get();
  DISPATCH;
loop:
  next = code;
#ifdef __x86_64__
  __asm__ goto("test %0, %0; jz %l1" : : "r"(--turns) : "cc" : done);
#else
  __asm__ goto("cbz %w0, %l1" : : "r"(--turns) : : done);
#endif
  DISPATCH;
done:
  return steps;
}

int main(void) {
  static volatile char code[] = {SET, RESET, RESET, RESET, READ, LOOP};
  // CHECK: losses: none
  // CHECK-NEXT: wasted=16000 put < interpret@reset < main | put < interpret@reset < main
  // CHECK-NEXT: wasted=8000 put < interpret@reset < main | put < interpret@set < main
  // CHECK-NEXT: end
  printf("%ld\n", interpret((const char *)code, 1000));
}
