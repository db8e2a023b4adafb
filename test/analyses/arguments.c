// A struct passed by value is loaded at the call. Arguments in memory begin with no history.
// RUN: for level in 1 2; do %clang_ctx -O$level %s -o %t && %run %t && %expect --labelled || exit; done
#include "Inputs/access.h"
#include <stdarg.h>

struct big {
  long words[5];
} passed, kept;

NOINLINE void by_value(struct big copy) {
  LOAD(long, copy.words); // @parameter
}

// Only the last is loaded on this line, so the list's own traffic stays out of the way.
NOINLINE long last(int count, ...) {
  va_list list;
  va_start(list, count);
  while (--count)
    (void)va_arg(list, long);
  long value = va_arg(list, long); // @last
  va_end(list);
  return value;
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    STORE(long, &passed.words[4], 1); // @a
    STORE(long, &kept.words[4], i); // @b
    FENCED(by_value(passed)); // @call
  }
  // dead-store: wasted=8 main@b | main@b
  // silent-store: wasted=8 main@a | main@a
  // redundant-load: wasted=40 main@call | main@call

  long total = 0;
  for (int i = 0; i < 3; i++)
    total += last(OPAQUE(1), 1L); // In a register.
  for (int i = 0; i < 3; i++)
    total += last(OPAQUE(8), 0L, 0L, 0L, 0L, 0L, 0L, 0L, 1L); // On the stack.
  return total != 6;
}
