// A loop that hands its elements to a function of another file is a walk if that only reads.
// RUN: %clang_ctx -O2 -DTESTS -c %s -o tests.o && %clang_ctx -O2 %s tests.o -o %t
// RUN: %run_with(analyses=repeated-walk) %t && %expect --labelled --metrics=wasted,walks

// Its finding covers the callee, though the call is in an inlined function.
// RUN: %run %t long && ctxsan report %t.prof | FileCheck %s --implicit-check-not='%  is_negative'
// CHECK: repeated-walk: {{.*}} in has_negative

#ifdef TESTS
long processed;
int is_negative(const long *value) { return *value < 0; }
int process(const long *value) { return (processed += *value) < 0; }
#else
#include "Inputs/access.h"
#include <stdio.h>

enum { N = 100 };
long values[N];
const long *items[N];
volatile long kept;
int is_negative(const long *value);
int process(const long *value);

static int is_wanted(long i) { return is_negative(items[i]); }

NOINLINE int has_negative(long count) {
  for (long i = 0; i < count; i++) // @direct
    if (is_wanted(i))
      return 1;
  return 0;
}

NOINLINE int any(long count, int (*test)(const long *)) {
  for (long i = 0; i < count; i++) // @indirect
    if (test(items[i]))
      return 1;
  return 0;
}

NOINLINE int process_all(long count) {
  for (long i = 0; i < count; i++)
    if (process(items[i]))
      return 1;
  return 0;
}

NOINLINE int print_all(long count) {
  for (long i = 0; i < count; i++)
    if (fputs((const char *)items[i], stdout) < 0)
      return 1;
  return 0;
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    items[i] = &values[i];
  for (int i = 0; i < (argc > 1 ? N * N : N); i++)
    FENCED(kept = has_negative(OPAQUE(N)));
  if (argc > 1)
    return 0;
  for (int i = 0; i < N; i++)
    FENCED(kept = any(OPAQUE(N), OPAQUE(&is_negative)));
  for (int i = 0; i < N; i++) {
    FENCED(kept = any(OPAQUE(N), OPAQUE(&process)));
    FENCED(kept = process_all(OPAQUE(N)));
    FENCED(kept = print_all(OPAQUE(N)));
  }
}
#endif
// repeated-walk: wasted=9900 walks=100 has_negative@direct | has_negative@direct
// repeated-walk: wasted=10000 walks=100 any@indirect | any@indirect
// repeated-walk: total steps=20000 wasted=19900
