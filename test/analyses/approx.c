// Floating-point values are approximately equal if |a - b| < fp_tolerance * max(|a|, |b|).
// RUN: %clang_ctx -O1 %s -o %t
// RUN: %run %t && %expect default
// RUN: %run_with(fp_tolerance=0.25) %t && %expect default quarter
// RUN: %run_with(fp_tolerance=0) %t && %expect
#include "Inputs/access.h"
#include <math.h>

#define PAIR(type, first, second) \
  do {                            \
    static type cell;             \
    STORE(type, &cell, first);    \
    LOAD(type, &cell);            \
    STORE(type, &cell, second);   \
    LOAD(type, &cell);            \
  } while (0)

int main(void) {
  PAIR(double, 100, 100.5); // @double
  // silent-store(default): approx=8 main@double | main@double
  // redundant-load(default): approx=8 main@double | main@double
  PAIR(float, -1.0f, -0.995f); // @float
  // silent-store(default): approx=4 main@float | main@float
  // redundant-load(default): approx=4 main@float | main@float
  PAIR(double, 1000 * 0x1p-1074, 1001 * 0x1p-1074); // @subnormal
  // silent-store(default): approx=8 main@subnormal | main@subnormal
  // redundant-load(default): approx=8 main@subnormal | main@subnormal
  PAIR(double, 0.0, -0.0); // @zeros
  // silent-store(default): approx=8 main@zeros | main@zeros
  // redundant-load(default): approx=8 main@zeros | main@zeros
  PAIR(double, 3.01, 4); // @larger: within a quarter of the larger, though not of the smaller.
  // silent-store(quarter): approx=8 main@larger | main@larger
  // redundant-load(quarter): approx=8 main@larger | main@larger
  PAIR(double, NAN, NAN); // @same
  // silent-store: wasted=8 main@same | main@same
  // redundant-load: wasted=8 main@same | main@same

  PAIR(double, 3, 4); // Exactly a quarter.
  PAIR(double, 1e-300, -1e-300);
  PAIR(double, 0, 1e-300);
  PAIR(double, 1.79e308, INFINITY);
  PAIR(double, NAN, -NAN);
  PAIR(long, 100000, 100001);
}
