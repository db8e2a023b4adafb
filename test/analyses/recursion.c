// Recursion folds once it brings no new caller, unless recursion=keep.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run %t && %expect fold
// RUN: %run_with(recursion=keep) %t && %expect keep
#include "Inputs/access.h"

long direct, mutual;

NOINLINE void down(int depth) {
  STORE(long, &direct, depth); // @store
  if (depth)
    down(depth - 1); // @again
  FENCE();
}

void even(int depth);
NOINLINE void odd(int depth) {
  even(depth - 1);
  FENCE();
}
NOINLINE void even(int depth) {
  STORE(long, &mutual, depth); // @even
  if (depth)
    odd(depth - 1);
  FENCE();
}

int main(void) {
  down(OPAQUE(2));
  // dead-store: wasted=8 down@store < down@again < main | down@store < main
  // dead-store(fold): wasted=8 down@store < down@again < main | down@store < down@again < main
  // dead-store(keep): wasted=8 down@store < down@again < down@again < main | down@store < down@again < main
  even(OPAQUE(4));
  // dead-store: wasted=8 even@even < odd < even < main | even@even < main
  // dead-store(fold): wasted=8 even@even < odd < even < main | even@even < odd < even < main
  // dead-store(keep): wasted=8 even@even < odd < even < odd < even < main | even@even < odd < even < main
}
