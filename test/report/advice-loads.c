// Each piece of advice on loads and operations, where its evidence is present and where it is absent.
// RUN: %clang_ctx -O2 -g %s -o %t -lm \
// RUN:   -fsanitize-ctx-analyses=redundant-load,spatial-load,zero-bytes,redundant-value,repeated-call
// RUN: %run %t && ctxsan report --format=json --all %t.prof | %python %S/Inputs/says.py %s
#include <math.h>

#define APART __attribute__((noinline))
#define OPAQUE(x) ({ __auto_type hidden = (x); __asm__ volatile("" : "+r"(hidden)); hidden; })

enum { N = 512 };

int numbers[N], step = 3, calls;
double rate = 0.5, inputs[N], outputs[N], zeros[N];

APART void apart(int *out, const int *by, int count) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < count; i++)
    // SAYS redundant-load: load it into a local variable before the loop.*mark `out` restrict
    out[i] = *by + i;
}

// For one caller the pointers do overlap.
APART void overlapping(int *out, const int *by, int stride, int count) {
#pragma clang loop vectorize(disable)
  for (long i = 0; i < count; i++)
    // SAYS redundant-load: it does on another, from @overlaps
    // NEVER redundant-load: restrict|local variable
    out[i * stride] = *by + 1;
}

struct span {
  int *out;
  const int *by;
};

APART void by_value(struct span span, int count) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < count; i++)
    // NEVER redundant-load: restrict
    span.out[i] = *span.by + i;
}

APART void poll(int *out, const volatile int *by, int count) {
  for (int i = 0; i < count; i++)
    // SAYS redundant-load: volatile or atomic .* Keep it
    // NEVER redundant-load: restrict|local
    out[i] = *by;
}

APART void decay(const double *by, int count) {
  for (int i = 0; i < count; i++) {
    // NEVER redundant-load: inlin
    double factor = *by;
    outputs[i] = exp(inputs[i] * factor);
  }
}

APART double own(double x) { return calls++, *OPAQUE(outputs + 0) = x; }

APART void call_own(const double *by, int count) {
  for (int i = 0; i < count; i++) {
    // SAYS redundant-load: If own is short, expect more from inlining it
    double factor = *by;
    outputs[i] = own(inputs[i] * factor);
  }
}

APART void same_arguments(double x, int count) {
  for (int i = 0; i < count; i++) {
    // SAYS redundant-value: If the callee is short, inline it
    // NEVER redundant-value: indirect
    outputs[i] = own(x);
    // NEVER redundant-value: inline
    // SAYS repeated-call: The inputs of exp repeat
    outputs[i] += exp(x);
  }
}

APART void copy(double *to, const double *from, int count) {
  for (int i = 0; i < count; i++)
    // NEVER zero-bytes: .
    // NEVER spatial-load: .
    to[i] = from[i];
}

APART void scale(double *to, const double *from, int count) {
  for (int i = 0; i < count; i++)
    // SAYS zero-bytes: skip the work
    // SAYS spatial-load: Reuse what was computed
    to[i] = from[i] * 3;
}

// It is most of the run, and nothing says that its runs could be joined.
APART int follow(int at, int count) {
  for (int i = 0; i < count; i++)
    // SAYS redundant-load: to see which loop repeats
    // NEVER redundant-load: one pass
    at = numbers[(at + i) % (unsigned)N];
  return at;
}

int main(void) {
  int count = OPAQUE(N), *out = OPAQUE(numbers + 0), *by = OPAQUE(&step + 0);
  for (int i = 0; i < N; i++)
    inputs[i] = i * 0.01;
  apart(out, by, count);
  overlapping(out, by, OPAQUE(1), count);
  overlapping(out, out, OPAQUE(0), count); // @overlaps
  by_value((struct span){out, by}, count);
  poll(out, by, count);
  decay(OPAQUE(&rate + 0), count);
  call_own(OPAQUE(&rate + 0), count);
  same_arguments(rate, count);
  copy(OPAQUE(outputs + 0), OPAQUE(zeros + 0), count);
  scale(OPAQUE(outputs + 0), OPAQUE(zeros + 0), count);
  return follow(0, 2000 * count) < 0;
}
