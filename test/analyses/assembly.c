// A memory operand is an access of its type's size. With a memory clobber, assembly is code with no
// model, and is lent its operands.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

long input[2], handed[2], as_integer[2], address_only[2], output[2], jump[2], unsized[2], named[2];
#define AROUND(array, statement)                    \
  STORE(long, array, 1), STORE(long, array + 1, 1); \
  statement;                                        \
  STORE(long, array, 2), STORE(long, array + 1, 2)

int main(void) {
  AROUND(input, __asm__ volatile("" : : "m"(input[0]))); // @input
  // dead-store: wasted=8 main@input | main@input
  AROUND(jump, __asm__ goto("" : : "m"(jump[0]) : : next); next:); // @jump
  // dead-store: wasted=8 main@jump | main@jump
  AROUND(address_only, __asm__ volatile("" : : "r"(address_only))); // @address
  // dead-store: wasted=16 main@address | main@address

  STORE(long, output, 1); // @before
  __asm__ volatile("" : "=m"(output[0]), "=m"(output[1])); // @output
  __asm__ volatile("" : "+m"(output[0])); // @both
  __asm__ volatile("" : : "m"(output[0])); // @again
  STORE(int, output + 1, 2); // @after
  // dead-store: wasted=8 main@output | main@before
  // dead-store: wasted=4 main@after | main@output
  // silent-store: wasted=8 main@output | main@before
  // silent-store: wasted=8 main@both | main@output
  // redundant-load: wasted=8 main@again | main@both

  // These name bytes that are not there, or whose number is not known.
  __asm__ volatile("" : : "m"(*(char *)OPAQUE(0L)), "m"(*(char *)OPAQUE(1L << 40)));
  AROUND(unsized, __asm__ volatile("" : : "m"(*(const char (*)[0])unsized)));

  AROUND(handed, __asm__ volatile("" : : "r"(handed + 1) : "memory"));
  AROUND(as_integer, __asm__ volatile("" : : "r"((uintptr_t)as_integer) : "memory"));
  AROUND(named, __asm__ volatile("nop /* named */" : : : "memory"));
  LOAD(long, handed);
  STORE(long, handed, 3), __extension__({ __asm__ volatile("nop" : : : "memory"); }), STORE(long, handed, 4); // @kept
  FENCE();
  STORE(long, handed, 5); // @barrier
  // dead-store: wasted=8 main@barrier | main@kept
  // redundant-load: total bytes=40
}
