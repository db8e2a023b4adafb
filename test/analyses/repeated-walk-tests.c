// A loop that hands its elements to a function of another file is a walk if that stores nothing.
// RUN: %clang_ctx -O2 -DTESTS -c %s -o tests.o && %clang_ctx -O2 %s tests.o -o %t
// RUN: %run_with(analyses=repeated-walk) %t && %expect --labelled --metrics=wasted,walks

// Its finding covers the callee, though the call is in an inlined function.
// RUN: %run %t long && ctxsan report %t.prof | tr -s ' \n' ' ' > report.txt
// RUN: FileCheck < report.txt %s --implicit-check-not='% is_negative'
// CHECK: repeated-walk: {{.*}} in find_negative
// CHECK: search: a hash table

#ifdef TESTS
long processed;
int is_negative(const long *value) { return *value < 0; }
int process(const long *value) { return (processed += *value) < 0; }
int run_due(const long *value, long *runs) { return *value == 1 && ++*runs < 0; }
int (*volatile inner)(const long *);
int forward(const long *value) { return inner(value) > 0; }
#else
#include "Inputs/access.h"
#include <stdio.h>

enum { N = 100 };
long values[N];
const long *items[N];
volatile long kept;
int is_negative(const long *value);
int process(const long *value);
int forward(const long *value);
int run_due(const long *value, long *runs);
extern int (*volatile inner)(const long *);

static int is_wanted(long i) { return is_negative(items[i]); }

NOINLINE long find_negative(long count) {
  for (long i = 0; i < count; i++) // @direct
    if (is_wanted(i))
      return i;
  return -1;
}

NOINLINE long find(long count, int (*test)(const long *)) {
  for (long i = 0; i < count; i++) // @indirect
    if (test(items[i]))
      return i;
  return -1;
}

NOINLINE long process_all(long count) {
  for (long i = 0; i < count; i++)
    if (process(items[i]))
      return i;
  return -1;
}

// It has the shape of a search with a comparator, but one call in a hundred has an effect.
NOINLINE long tick(long count, int (*run)(const long *, long *), long *runs) {
  for (long i = 0; i < count; i++)
    if (run(items[i], runs))
      return i;
  return -1;
}

NOINLINE long print_all(long count) {
  for (long i = 0; i < count; i++)
    if (fputs((const char *)items[i], stdout) < 0)
      return i;
  return -1;
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    items[i] = &values[i];
  for (int i = 0; i < (argc > 1 ? N * N : N); i++)
    FENCED(kept = find_negative(OPAQUE(N)));
  if (argc > 1)
    return 0;
  for (int i = 0; i < N; i++)
    FENCED(kept = find(OPAQUE(N), OPAQUE(&is_negative)));
  inner = is_negative;
  for (int i = 0; i < N; i++)
    FENCED(kept = find(OPAQUE(N), OPAQUE(&forward)));
  inner = process;
  values[1] = 1;
  static long runs;
  for (int i = 0; i < N; i++) {
    FENCED(kept = find(OPAQUE(N), OPAQUE(&forward)));
    FENCED(kept = find(OPAQUE(N), OPAQUE(&process)));
    FENCED(kept = tick(OPAQUE(N), OPAQUE(&run_due), &runs));
    FENCED(kept = process_all(OPAQUE(N)));
    FENCED(kept = print_all(OPAQUE(N)));
  }
}
#endif
// repeated-walk: wasted=9900 walks=100 find_negative@direct | find_negative@direct
// repeated-walk: wasted=20000 walks=200 find@indirect | find@indirect
// repeated-walk: total steps=30000 wasted=29900
