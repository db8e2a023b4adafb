// UBSan reports as it does alone, and its checks are not the program's accesses.
// RUN: for level in -O0 -O2; do %build_both $level -g -fsanitize=undefined %s && %run_both && \
// RUN:   grep 'signed integer overflow' watched.out && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"

#include <limits.h>

static int increment(int value) {
  put();
  return value + 1;
}

// CHECK:      losses: none
// CHECK-NEXT: wasted=8 put < increment < main@call | put < main@first
// CHECK-NEXT: wasted=8 put < main@last | put < increment < main@call
// CHECK-NEXT: end
int main(void) {
  static int (*volatile pointer)(int) = increment; // -fsanitize=function reads its prefix.
  put(); // @first
  int sum = pointer(INT_MAX); // @call
  put(); // @last
  return sum != INT_MIN;
}
