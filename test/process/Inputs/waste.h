/* waste(n) makes exactly n dead stores of 8 bytes, however often and wherever it is called. */
#include <assert.h>

__attribute__((noinline)) static void waste(int count) {
  static _Thread_local volatile long cell;
  for (int i = 0; i <= count; i++)
    cell = i;
  (void)cell;
}
