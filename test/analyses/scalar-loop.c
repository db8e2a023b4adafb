// Loops that one change would let vectorise, those changes, and loops that no change would help.
// Which loops a compiler vectorises by itself depends on the processor.
// REQUIRES: x86_64
// DEFINE: %{metrics} = --labelled --metrics=wasted,runs,call,errno,conditional_store,conditional_load,reload,accumulator,order,overlap
// RUN: %clang_ctx -O2 %s -lm -o %t && %run %t && %expect all %{metrics}
// RUN: %run_with(analyses=scalar-loop) %t && %expect all %{metrics}
// RUN: ctxsan report --all --format=json %t.prof | FileCheck %s
// CHECK-DAG: because it calls a short function {{.*}} static inline
// CHECK-DAG: because sqrt may set errno. If nothing reads errno
// CHECK-DAG: because it stores under a condition. {{.*}} no other thread
// CHECK-DAG: because it loads under a condition.
// CHECK-DAG: because a store might change its bound {{.*}} If there can be none
// CHECK-DAG: because it stores to one address {{.*}} Also, a floating-point sum {{.*}} If it may round differently
// CHECK-DAG: because a floating-point sum
// CHECK-DAG: because its test for overlapping arrays fails. If it works in place

// RUN: %run_with(analyses=scalar-loop) %t controls && %expect none %{metrics}
// RUN: %run %t controls && ctxsan report --format=json %t.prof | not grep '"scalar-loop"'
// RUN: %clang_ctx -O3 -fsanitize-ctx-analyses=scope %s -lm -o %t && %run %t && %expect all %{metrics}

// Each way out that the advice names works.
// RUN: %clang_ctx -O2 -DFIXED -fno-math-errno -Rpass=loop-vectorize %s -lm -o %t 2>&1 | FileCheck %s --check-prefix=FIXED
// RUN: %run_with(analyses=scalar-loop) %t && %expect none %{metrics}
// A build that vectorises nothing has no such findings.
// RUN: %clang_ctx -O2 -fno-vectorize %s -lm -o %t && %run_with(analyses=scalar-loop) %t && %expect none %{metrics}
#include "Inputs/access.h"

#include <math.h>

enum { N = 1003,
       ROUNDS = 20 };

struct span {
  int *items;
  int count;
};
int in[N], out[N];
float samples[N], roots[N], sum;
volatile float kept;

#ifdef FIXED
#define UNLESS_FIXED(...)
#define IF_FIXED(...) __VA_ARGS__
#else
#define UNLESS_FIXED(...) __VA_ARGS__
#define IF_FIXED(...)
#endif

UNLESS_FIXED(NOINLINE)
static int limit(int value) { return value > 9 ? 9 : value; }

NOINLINE void calls(int n) {
  for (int i = 0; i < n; i++) // @calls FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
    out[i] = limit(in[i]);    // @limit
}

NOINLINE void takes_roots(int n) {
  for (int i = 0; i < n; i++)     // @roots FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
    roots[i] = sqrtf(samples[i]); // @sqrt
}

NOINLINE void raise_to(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++) { // @raise FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
#ifdef FIXED
    int old = to[i], value = from[i];
    to[i] = value > 5 ? value : old;
#else
    if (from[i] > 5)
      to[i] = from[i]; // @store
#endif
  }
}

NOINLINE int add_chosen(const int *chosen, const int *values, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) { // @chosen FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
#ifdef FIXED
    int value = values[i];
    total += chosen[i] ? value : 0;
#else
    if (chosen[i])
      total += values[i]; // @load
#endif
  }
  return total;
}

NOINLINE void halve(const struct span *span) {
  IF_FIXED(struct span own = *span; span = &own;)
  for (int i = 0; // @halve FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
       i < span->count; // @bound
       i++)
    span->items[i] >>= 1;
}

NOINLINE void add_to(float *total, const float *values, int n) {
  IF_FIXED(float own = *total, *result = total; total = &own;)
  for (int i = 0; i < n; i++) { // @add FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
    IF_FIXED(_Pragma("clang fp reassociate(on)"))
    *total += values[i]; // @total
  }
  IF_FIXED(*result = own;)
}

NOINLINE float dot(const float *a, const float *b, int n) {
  float total = 0;
  for (int i = 0; i < n; i++) { // @dot FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
    IF_FIXED(_Pragma("clang fp reassociate(on)"))
    total += a[i] * b[i]; // @product
  }
  return total;
}

NOINLINE void scale(float *to, const float *from, int n) {
  IF_FIXED(_Pragma("clang loop vectorize(assume_safety)"))
  for (int i = 0; i < n; i++) // @scale FIXED-DAG: .c:[[#@LINE]]:{{.*}} vectorized loop
    to[i] = from[i] * 0.5f;   // @scaled
}

NOINLINE static int remember(int value) {
  static int last;
  return last += value;
}

// Each has an obstacle with a way out, and one without.
NOINLINE void hopeless(int *to, const int *from, float *values, int n) {
  for (int i = 0; i < n; i++) // The callee has an effect.
    to[i] = remember(from[i]);
  for (int i = 2; i < n; i++) // Each iteration needs an earlier one's store.
    if (from[i] > 5)
      to[i] = to[i - 2] + 1;
  for (int i = 0; i < n; i++) // It scatters.
    if (from[i] > 5)
      to[from[i]] = i;
  for (int i = 0, next = 0; i < n; i++) // It compacts.
    if (from[i] > 5)
      to[next++] = i;
  for (int i = 0; i < n && from[i] >= 0; i++) // It may end early.
    to[i] = limit(from[i]);
  for (int i = 0; i < n; i++) // It divides.
    if (from[i])
      to[i] = n / from[i];
  float total = 0;
  for (int i = 0; i < n; i++) // Each partial sum is used.
    values[i] = total += values[i];
  for (int i = 0; i < n; i++) // That is no sum.
    total = total * 0.5f + values[i];
  kept = total;
}

// The stores do reach the bound, and change it.
NOINLINE void shrink(const int *bound, int *same, int *items) {
  for (int i = 0; i < *bound; i++)
    items[i] = i, *same = N - i % 2;
}

int main(int argc, char **argv) {
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < N; i++)
      in[i] = (i + round) % 12, samples[i] = (float)in[i];
    int n = OPAQUE(N);
    if (argc > 1) {
      FENCED(hopeless(out, in, samples, n));
      FENCED(raise_to(out, in, OPAQUE(15))); // Too short.
      FENCED(shrink(&n, &n, out));
      FENCED(scale(roots, samples, n)); // Only a few are left over.
      continue;
    }
    FENCED(calls(n));
    FENCED(takes_roots(n));
    FENCED(raise_to(out, in, n));
    FENCED(kept = (float)add_chosen(in, out, n));
    FENCED(halve(&(struct span){out, n}));
    FENCED(add_to(&sum, samples, n));
    FENCED(kept = dot(samples, roots, n));
    FENCED(scale(roots, roots, n));
  }
}
// scalar-loop(all): wasted=20060 runs=20 call=20060 calls@limit | calls@calls
// scalar-loop(all): wasted=20060 runs=20 errno=20060 takes_roots@sqrt | takes_roots@roots
// scalar-loop(all): wasted=20060 runs=20 conditional_store=20060 raise_to@store | raise_to@raise
// scalar-loop(all): wasted=20060 runs=20 conditional_load=20060 add_chosen@load | add_chosen@chosen
// scalar-loop(all): wasted=20060 runs=20 reload=20060 halve@bound | halve@halve
// scalar-loop(all): wasted=20060 runs=20 accumulator=20060 order=20060 add_to@total | add_to@add
// scalar-loop(all): wasted=20060 runs=20 order=20060 dot@product | dot@dot
// scalar-loop(all): wasted=20060 runs=20 overlap=20060 scale@scaled | scale@scale
// scalar-loop(none): total wasted=0
