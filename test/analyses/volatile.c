// The program is watched as optimised: volatile accesses count, and those that were removed do not.
// RUN: %clang_ctx -O0 %s -o %t && %run %t && %expect unoptimized
// RUN: %clang_ctx -O2 %s -o %t && %run %t && %expect
volatile long kept;
long plain;

int main(void) {
  kept = 1; // @a
  kept = 2; // @b
  // dead-store: wasted=8 main@b | main@a
  plain = 1; // @c
  plain = 2; // @d
  // dead-store(unoptimized): wasted=8 main@d | main@c
}
