// Calls into libraries that repeat an earlier one's inputs, and those that only seem to.
// RUN: %clang -O1 -DLIBRARY -fPIC -shared %s -o %t.so
// RUN: %clang_ctx -O1 %s %t.so -lm -o %t && %run %t && %expect --labelled --metrics=wasted,unverified
// RUN: ctxsan report --all --analysis=repeated-call --format=json %t.prof | FileCheck %s
// CHECK-DAG: The inputs of checksum repeat from one call to the next. {{.*}} check that it has none.
// CHECK-DAG: The inputs of qsort repeat
#include "Inputs/access.h"

#include <fenv.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

struct cursor {
  const long *at;
};

#ifdef LIBRARY
static long calls;
double curve(double x) { return x * x + 0.5; }
long checksum(const char *bytes, long size) { return 100000 + bytes[size - 1]; }
long counted(long x) { return ++calls ? x * 3 : 0; }
long consume(long *left) { return --*left ? 100000 : 0; }
long peek(const struct cursor *cursor) { return *cursor->at; }
long emit(int descriptor) { return write(descriptor, "x", 1); }
void *obtain(long size) { return malloc(size); }
#else
double curve(double x);
long checksum(const char *bytes, long size), counted(long x), consume(long *left);
long peek(const struct cursor *cursor), emit(int descriptor);
void *obtain(long size);

#define REPEAT(...)                    \
  for (int i = 0; i < OPAQUE(10); i++) \
  FENCED(__VA_ARGS__)

enum { SIZE = 16 };
char text[64], bytes[SIZE];
int numbers[SIZE];
long left = 100, same[SIZE];

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  REPEAT(curve(i % 2));                                           // @real
  REPEAT(checksum(bytes, SIZE));                                  // @bytes
  REPEAT(snprintf(text, sizeof text, "%s %.1f", bytes, i % 2 + .5)); // @format
  REPEAT(same[0] = (long)getenv("ABSENT"));                       // @getenv
  REPEAT(qsort(numbers, SIZE, sizeof *numbers, compare));         // @qsort

  // The results repeat, but there is a new input or a new effect.
  REPEAT((bytes[0]++, checksum(bytes, SIZE)));
  REPEAT(counted(50000));
  REPEAT(consume(&left));
  REPEAT(emit(-1));
  REPEAT(free(obtain(100)));
  struct cursor cursor = {same};
  REPEAT((same[0] = 100000, peek(&cursor)));
  REPEAT(snprintf(text, sizeof text, "%.0f", i / 100.0));
  REPEAT(snprintf(text, sizeof text, "%*d", i, 1));
  REPEAT(snprintf(text, sizeof text, "%m"));
  REPEAT((numbers[0] = i + 1, qsort(numbers, SIZE, sizeof *numbers, compare)));
  REPEAT((setenv("CHANGING", (char[]){(char)('a' + i), 0}, 1), same[0] = (long)getenv("CHANGING")));
  REPEAT((setenv("TZ", (char[]){'U', 'T', 'C', (char)('0' + i), 0}, 1), localtime(&(time_t){0})));
  const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
  for (int i = 0; i < OPAQUE(3); i++)
    FENCED((fesetround(modes[i]), same[0] = (long)strtod(OPAQUE(&"0.1"[0]), NULL)));
}
#endif
// repeated-call: wasted=8 unverified=8 main@real | main@real
// repeated-call: wasted=9 unverified=9 main@bytes | main@bytes
// repeated-call: wasted=8 main@format | main@format
// repeated-call: wasted=9 main@getenv | main@getenv
// repeated-call: wasted=9 main@qsort | main@qsort
