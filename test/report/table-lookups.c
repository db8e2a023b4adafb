// Lookups in a table are nearly all of this run and nearly all redundant, and have no fix.
// RUN: %clang_ctx -O2 %s -o %t && %run %t && ctxsan report %t.prof | FileCheck %s
// CHECK: redundant-load >99.9% 3.8 MiB of 3.8 MiB loaded
// CHECK: Nothing is worth fixing
enum { SIZE = 256 };
unsigned table[SIZE];

int main(void) {
  unsigned sum = 1;
  for (unsigned i = 0; i < SIZE; i++)
    table[i] = i * 0x9e3779b1U;
  for (unsigned i = 0; i < 1000000; i++)
    sum = table[(sum ^ i) % SIZE] ^ sum >> 8;
  return !sum;
}
