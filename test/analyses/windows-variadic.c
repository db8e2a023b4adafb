// The list of an ms_abi function is one pointer, and what lies after it keeps its history.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

struct {
  __builtin_ms_va_list list;
  volatile long after;
} held;

__attribute__((ms_abi)) NOINLINE long first(int count, ...) {
  __builtin_ms_va_start(held.list, count);
  return *(long *)held.list;
}

int main(void) {
  held.after = 1; // @a
  long found = first(1, 7L);
  held.after = 2; // @b
  // dead-store: wasted=8 main@b | main@a
  return found != 7;
}
