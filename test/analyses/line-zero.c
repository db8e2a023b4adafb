// A store that the optimiser merged from two lines has line 0, and takes its block's line.
// RUN: %clang -O2 -gline-tables-only -S -emit-llvm %s -o - | grep 'DILocation(line: 0,'
// RUN: %clang_ctx -O2 -g %s -o %t && %run %t && %expect
// Line tables alone have no blocks, so the line is that of the branch.
// RUN: %clang_ctx -O2 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

int cell;
NOINLINE void note(int which) { __asm__ volatile("" : : "r"(which)); }

NOINLINE void choose(int which) {
  note(0);
  if (which) { // @if
    note(1);
    cell = which;
  } else {
    __asm__ volatile("");
    cell = 7;
  }
}

int main(void) {
  choose(OPAQUE(0)); // @a
  choose(OPAQUE(1)); // @b
  // dead-store: wasted=4 choose@if < main@b | choose@if < main@a
}
