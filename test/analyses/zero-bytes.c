// The zero bytes at the top of each loaded integer, and floating-point zeros as a whole.
// RUN: %clang_ctx -O1 %s -o %t && %run_with(analyses=zero-bytes) %t && %expect
// RUN: %run_with(analyses=zero-bytes,dead-store,redundant-load) %t && %expect
// RUN: %clang_ctx -O1 -fsanitize-ctx-analyses=zero-bytes %s -o %t && %run %t && %expect
#include "Inputs/access.h"

typedef int ints __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(32)));

long longs[] = {0, 1, 0x100, 0x0100000000000000, -1};
short narrow = 0x7F;
double reals[] = {0.0, -0.0, 5e-324};
ints lanes = {0, 0xFF, 0x10000, -1};
doubles wide = {1, 0, 0, 2};
__int128 huge = 0x1FF;
void *pointer = longs;

int main(void) {
  LOAD(long, &longs[0]);     // @zero
  LOAD(long, &longs[1]);     // @one
  LOAD(long, &longs[2]);     // @two
  LOAD(long, &longs[3]);     // Low zeros are no waste.
  LOAD(long, &longs[4]);     // Nor is a sign.
  LOAD(short, &narrow);      // @short
  LOAD(double, &reals[0]);   // @real
  LOAD(double, &reals[1]);   // @minus
  LOAD(double, &reals[2]);   // Its top bytes are zero, but it is not.
  LOAD(ints, &lanes);        // @lanes
  LOAD(doubles, &wide);      // @wide
  LOAD(__int128, &huge);     // @huge
  (void)*(void *volatile *)&pointer; // An address is as wide as it must be.
  // zero-bytes: wasted=8 main@zero
  // zero-bytes: wasted=7 main@one
  // zero-bytes: wasted=6 main@two
  // zero-bytes: wasted=1 main@short
  // zero-bytes: wasted=8 main@real
  // zero-bytes: wasted=8 main@minus
  // zero-bytes: wasted=8 main@lanes
  // zero-bytes: wasted=16 main@wide
  // zero-bytes: wasted=14 main@huge
  // zero-bytes: total bytes=138 wasted=76
}
