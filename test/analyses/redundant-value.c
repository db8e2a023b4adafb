// An operation or an argument is redundant if it yields what it yielded last time in its context.
// DEFINE: %{build} = %clang_ctx -fsanitize-ctx-analyses=redundant-value %s -lm -o %t
// RUN: %{build} -O0 && %run %t && %expect --labelled
// RUN: %{build} -O1 && %run %t && %expect --labelled
// RUN: %{build} -O2 && %run %t && %expect --labelled
// RUN: ctxsan report --all %t.prof | FileCheck %s
// CHECK:     help: Arguments 1 and 3 seldom change at this indirect call.
// CHECK-NOT: Argument
#include "Inputs/operations.h"

enum { N = 100 };

typedef int (*fetcher)(const int *table, int at, int width, int height);
NOINLINE int fetch(const int *table, int at, int width, int height) {
  return at < width && at < height ? table[at] : 0;
}

NOINLINE void scan(fetcher get, const int *table, int width, int n) {
  for (int i = 0; i < n; i++)
    keep(get(table, i, width, 480)); // @call: one argument varies, and one is a constant.
}

volatile int source;
volatile double real_source;
NOINLINE void tens(void) { keep(source / 10); } // @tens
NOINLINE void twice(void) { keep_real(real_source * 2); }     // @twice
NOINLINE void wave(void) { keep_real(sin(real_source)); }     // @sin

// Unrolled, each copy of the multiplication sees only one of the two values.
NOINLINE void alternate(const volatile int *values, int n) {
  for (int i = 0; i < n; i++)
    keep(values[i] * 7); // @alternate
}

// So would each lane.
NOINLINE void lanes(int *restrict to, const int *restrict from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] * 7; // @lanes
}

int main(void) {
  static int table[N];
  scan(OPAQUE(&fetch), OPAQUE(&table[0]), OPAQUE(640), OPAQUE(N));
  // redundant-value: wasted=198 scan@call | scan@call

  for (int i = 0; i < N; i++) {
    source = i;
    tens(); // @rising
    source = -50;
    tens(); // @steady: each path has its own last value.
    source = fresh() << 4;
    tens();
  }
  // redundant-value: wasted=90 tens@tens < main@rising | tens@tens < main@rising
  // redundant-value: wasted=99 tens@tens < main@steady | tens@tens < main@steady

  static const double reals[] = {1000, 1000, 1001, 1002, 2000, 0, 0};
  for (int i = 0; more(i, 7); i++) {
    real_source = reals[i];
    twice();
    wave();
  }
  // redundant-value: wasted=2 approx=2 twice@twice | twice@twice
  // redundant-value: wasted=2 wave@sin | wave@sin

  static volatile int values[N];
  for (int i = 1; i < N; i += 2)
    values[i] = 5;
  alternate(values, OPAQUE(N));
  static int from[64] = {1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2}, to[64];
  lanes(OPAQUE(&to[0]), OPAQUE(&from[0]), OPAQUE(64));
  // redundant-value: wasted=47 lanes@lanes | lanes@lanes
}
