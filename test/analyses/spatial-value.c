// ctxsan_check_values counts the different values of an array, exactly or within a tolerance.
// RUN: %clang_ctx -O1 -g %s -o %t && %run_with(analyses=spatial-value,objects,dead-store) %t 2> errors
// RUN: %expect --metrics=elements,distinct,wasted --objects && FileCheck %s < errors
// RUN: %clang -Wall -Werror -I%prefix/include %s -o plain && ./plain
#include "Inputs/access.h"
#include <ctxsan/ctxsan.h>
#include <math.h>

int codes[1000];
signed char small[] = {-100, -101, 100, 101, 0};
unsigned long large[] = {-1ul, -2ul, -1ul};
double ramp[] = {100, 100.6, 101.2, 101.8, 0.0, -0.0, NAN, NAN, INFINITY, -100};
struct particle {
  float mass, speed;
} particles[] = {{1, 1}, {1, 2}, {1, 3}};
long cell;

int main(void) {
  for (int i = 0; i < 1000; i++)
    codes[i] = i * 7919 % 10 * 1000 - 5000;
  ctxsan_check_values(codes, 1000, 0, CTXSAN_INT32, 0); // @codes
  // spatial-value: elements=1000 distinct=10 main@codes [static codes]
  ctxsan_check_values(small, 5, 0, CTXSAN_INT8, 0.02); // @small
  // spatial-value: elements=5 distinct=3 main@small [static small]
  ctxsan_check_values(large, 3, 0, CTXSAN_UINT64, 0); // @large
  // spatial-value: elements=3 distinct=2 main@large [static large]
  ctxsan_check_values(ramp, 10, 0, CTXSAN_DOUBLE, 0); // @exact
  // spatial-value: elements=10 distinct=8 main@exact [static ramp]
  ctxsan_check_values(ramp, 10, 0, CTXSAN_DOUBLE, 0.01); // @near
  // spatial-value: elements=10 distinct=6 main@near [static ramp]
  ctxsan_check_values(&particles[0].mass, 3, sizeof *particles, CTXSAN_FLOAT, 0); // @mass
  // spatial-value: elements=3 distinct=1 main@mass [static particles.mass]
  ctxsan_check_values(&particles[0].speed, 3, sizeof *particles, CTXSAN_FLOAT, 0); // @speed
  // spatial-value: elements=3 distinct=3 main@speed [static particles.speed]

  // The check is not the program's read.
  STORE(long, &cell, 1);                             // @dead
  ctxsan_check_values(&cell, 1, 0, CTXSAN_INT64, 0); // @cell
  STORE(long, &cell, 2);                             // @kill
  // spatial-value: elements=1 distinct=1 main@cell [static cell]
  // dead-store: wasted=8 main@kill | main@dead [static cell]

  ctxsan_check_values(codes, 0, 0, CTXSAN_INT32, 0);
  ctxsan_check_values(NULL, 4, 0, CTXSAN_INT32, 0);
  // CHECK: ctxsan_check_values: 4 elements, 4 bytes apart, reach outside the program's memory
}
