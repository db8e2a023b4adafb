// A read-modify-write is a load and then a store; a compare-exchange that fails is only a load.
// RUN: %clang_ctx -O1 %if x86_64 %{ -mcx16 %} %s -o %t && %run %t && %expect
#include "Inputs/access.h"

volatile int cell;
volatile float real;
volatile __int128 wide;

int main(void) {
  __atomic_store_n(&cell, 1, __ATOMIC_SEQ_CST); // @a
  __atomic_fetch_or(&cell, 1, __ATOMIC_SEQ_CST); // @b
  // silent-store: wasted=4 main@b | main@a
  __atomic_store_n(&cell, 2, __ATOMIC_SEQ_CST); // @c
  // dead-store: wasted=4 main@c | main@b
  __sync_bool_compare_and_swap(&cell, 9, 2); // @fails
  __sync_bool_compare_and_swap(&cell, 2, 3); // @succeeds
  // redundant-load: wasted=4 main@succeeds | main@fails
  __atomic_load_n(&cell, __ATOMIC_SEQ_CST);

  STORE(float, &real, 1); // @d
  __atomic_fetch_add(&real, 0.001f, __ATOMIC_SEQ_CST); // @e
  // silent-store: approx=4 main@e | main@d

  STORE(__int128, &wide, 0); // @f
  __sync_bool_compare_and_swap(&wide, 0, 1); // @g
  // silent-store: wasted=8 main@g | main@f
  // dead-store: total bytes=56
  // redundant-load: total bytes=36
}
