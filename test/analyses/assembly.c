// Assembly reads its memory operands; with a memory clobber, every object that it is handed.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

long input[2], both[2], handed[2], as_integer[2], address_only[2], output[2], jump[2];
#define AROUND(array, statement)                    \
  STORE(long, array, 1), STORE(long, array + 1, 1); \
  statement;                                        \
  STORE(long, array, 2), STORE(long, array + 1, 2)

int main(void) {
  AROUND(input, __asm__ volatile("" : : "m"(input[0]))); // @input
  // dead-store: wasted=8 main@input | main@input
  AROUND(both, __asm__ volatile("" : "+m"(both[0]))); // @both
  // dead-store: wasted=8 main@both | main@both
  AROUND(jump, __asm__ goto("" : : "m"(jump[0]) : : next); next:); // @jump
  // dead-store: wasted=8 main@jump | main@jump
  AROUND(handed, __asm__ volatile("" : : "r"(handed + 1) : "memory"));
  AROUND(as_integer, __asm__ volatile("" : : "r"((uintptr_t)as_integer) : "memory"));

  AROUND(address_only, __asm__ volatile("" : : "r"(address_only))); // @address
  // dead-store: wasted=16 main@address | main@address
  AROUND(output, __asm__ volatile("" : "=m"(output[0]))); // @output
  // dead-store: wasted=16 main@output | main@output
  // redundant-load: total bytes=0
}
