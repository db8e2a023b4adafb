// A long double is its 10 bytes, without the padding. Every format can be approximately equal.
// REQUIRES: x86_64
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect
#include "Inputs/access.h"

long double extended;
__float128 quad;
_Float16 half;
__bf16 brain;

int main(void) {
  STORE(long double, &extended, 1); // @a
  STORE(long double, &extended, 1); // @b
  // dead-store: wasted=10 main@b | main@a
  // silent-store: wasted=10 main@b | main@a
  LOAD(long double, &extended); // @c
  LOAD(long double, &extended); // @d
  // redundant-load: wasted=10 main@d | main@c

  // Its second piece, the exponent, stays the same.
  STORE(long double, &extended, 1.001L); // @e
  LOAD(long double, &extended); // @f
  // silent-store: approx=8 wasted=2 main@e | main@b
  // redundant-load: approx=8 wasted=2 main@f | main@d
  STORE(long double, &extended, 3);

  // Its first piece, the low half of the fraction, stays the same.
  STORE(__float128, &quad, 1), LOAD(__float128, &quad); // @g
  STORE(__float128, &quad, 1.00390625), LOAD(__float128, &quad); // @h
  // silent-store: approx=8 wasted=8 main@h | main@g
  // redundant-load: approx=8 wasted=8 main@h | main@g

  STORE(_Float16, &half, 1), LOAD(_Float16, &half); // @i
  STORE(_Float16, &half, 1.004), LOAD(_Float16, &half); // @j
  STORE(_Float16, &half, 1.5), LOAD(_Float16, &half);
  // silent-store: approx=2 main@j | main@i
  // redundant-load: approx=2 main@j | main@i

  STORE(__bf16, &brain, 1), LOAD(__bf16, &brain); // @k
  STORE(__bf16, &brain, 0.99609375), LOAD(__bf16, &brain); // @l
  STORE(__bf16, &brain, 1.03125), LOAD(__bf16, &brain);
  // silent-store: approx=2 main@l | main@k
  // redundant-load: approx=2 main@l | main@k
  // dead-store: total bytes=84
}
