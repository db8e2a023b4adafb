// Calls of the program's own functions, of libm and of libc that repeat any earlier call's inputs.
// RUN: %clang_ctx -O0 %s -lm -o %t && %run %t && %expect --labelled --metrics=wasted,consecutive,cached,changing
// RUN: %clang_ctx -O2 %s -lm -o %t && %run %t && %expect --labelled --metrics=wasted,consecutive,cached,changing
// RUN: ctxsan report --all --analysis=repeated-call --format=json %t.prof | FileCheck %s
// CHECK-DAG: The inputs of scramble repeat in 92% of these calls. Remember its results in a table by input: a cache of 1024 entries would serve 92%.
// CHECK-DAG: The inputs of cos repeat in 50% of these calls. Remember its results in a table by input: a cache of 1024 entries would serve 0%.
// CHECK-DAG: The inputs of total repeat from one call to the next. Hoist it {{[^.]*}}. Call it again whenever the memory that it reads changes.
#include "Inputs/operations.h"

#define REPEAT(count, ...)                \
  for (int i = 0; i < OPAQUE(count); i++) \
  (void)(__VA_ARGS__)

enum { SIZE = 500 };
int numbers[SIZE];
unsigned long squares[SIZE], counter;
const char *names[SIZE];

NOINLINE unsigned long scramble(unsigned long x) {
  for (int i = 0; i < 100; i++)
    x = (x ^ x >> 7) * 0x9E3779B97F4A7C15 + 1;
  return x;
}

NOINLINE int element(const int *from, int index) { return from[index]; }

NOINLINE long total(const int *from) {
  long sum = 0;
  for (int i = 0; i < SIZE; i++)
    sum += element(from, i);
  return sum;
}

NOINLINE int find(const char *name) {
  for (int i = 0; i < SIZE; i++)
    if (!strcmp(names[i], name))
      return i;
  return -1;
}

NOINLINE void fill(unsigned long x) {
  for (int i = 0; i < SIZE; i++)
    squares[i] = x = ((x ^ x >> 7) * 0x9E3779B97F4A7C15 ^ x >> 11) * 0x2545F4914F6CDD1D + 1;
}

NOINLINE unsigned long counting(unsigned long x) {
  counter++;
  for (int i = 0; i < 100; i++)
    x = x * x + 3;
  return x;
}

int main(void) {
  char name[8] = "a";
  REPEAT(SIZE, names[i] = "~");
  REPEAT(100, keep(scramble(i % 8)));         // @few
  REPEAT(4000, keep_real(cos(i % 2000)));     // @many
  REPEAT(10, FENCED(keep(total(numbers))));   // @unchanged
  REPEAT(10, FENCED(keep(find(name))));       // @same_text
  REPEAT(10, FENCED(fill(OPAQUE(5))));        // @silent
  REPEAT(10, FENCED(keep_real(strtod(name, NULL))));  // @library
  REPEAT(10, FENCED((numbers[2] = 1 + i % 2, keep(total(numbers))))); // @toggled

  // The results of the first two repeat, but not their inputs.
  REPEAT(10, FENCED((numbers[0]++, numbers[1]--, keep(total(numbers)))));
  REPEAT(10, FENCED((name[0]++, keep(find(name)))));
  REPEAT(10, FENCED(keep(counting(OPAQUE(1)))));
  REPEAT(10, FENCED(fill(i % 2)));
  REPEAT(10, FENCED(keep(element(numbers, 0))));
}
// repeated-call: wasted=92 cached=92 main@few | main@few
// repeated-call: wasted=2000 main@many | main@many
// repeated-call: wasted=9 consecutive=9 cached=9 main@unchanged | main@unchanged
// repeated-call: wasted=9 consecutive=9 cached=9 main@same_text | main@same_text
// repeated-call: wasted=8 consecutive=8 cached=8 main@silent | main@silent
// repeated-call: wasted=9 consecutive=9 cached=9 main@library | main@library
// repeated-call: wasted=8 cached=8 changing=8 main@toggled | main@toggled
