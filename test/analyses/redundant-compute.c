// An operation is repeated if its operands have the same value numbers, wherever they have been
// since; or if another formula has made its result from the same inputs. Equal bits are not enough.
// DEFINE: %{build} = %clang_ctx -fsanitize-ctx-analyses=redundant-compute %s -lm -o %t
// RUN: %{build} -O0 && %run %t && %expect --labelled
// RUN: %{build} -O1 && %run %t && %expect --labelled
// RUN: %{build} -O2 && %run %t && %expect --labelled
// RUN: ctxsan report --all %t.prof | FileCheck %s
// RUN: %{build} -O2 -fno-math-errno && %run %t && %expect --labelled
// CHECK: redundant-compute: 100 repeated operations in power
// CHECK: help: The result of pow was computed already
#include "Inputs/operations.h"

enum { N = 100 };

NOINLINE double power(double x) { return pow(x, 1.5); } // @pow

int b, c;
struct pair {
  long b, c, padding[4];
};
NOINLINE int b_plus_c(void) { return b + c; } // @bc
NOINLINE int c_plus_b(void) { return c + b; } // @cb
NOINLINE int minus(int x, int y) { return x - y; }
NOINLINE double product(double x, double y) { return x * y; } // @product
NOINLINE long times(long x, long y) { return x * y; }         // @times
NOINLINE long first_of(const struct pair *pair) { return pair->b; }
NOINLINE void copy(struct pair *to, const struct pair *from) { *to = *from; }
NOINLINE int scaled(int x, int y) { return x * y; }

// With integers, the optimiser would turn one formula into the other if it saw all of it.
NOINLINE int square(int x) { return x * x; }
NOINLINE int squares(int x, int y) { return square(x) - square(y); } // @squares
NOINLINE int factors(int x, int y) { return (x + y) * (x - y); }                // @factors
NOINLINE double real_squares(double x, double y) { return x * x - y * y; }      // @squares
NOINLINE double real_factors(double x, double y) { return (x + y) * (x - y); }  // @factors
NOINLINE double not_factors(double x, double y) { return (x + y) * (y - x); }

double xs[N], ys[N], zs[N];
NOINLINE void all_squares(int n) {
  for (int i = 0; i < n; i++)
    zs[i] = xs[i] * xs[i] - ys[i] * ys[i]; // @all
}
NOINLINE void all_factors(int n) {
  for (int i = 0; i < n; i++)
    zs[i] = (xs[i] + ys[i]) * (xs[i] - ys[i]); // @all
}

int main(void) {
  for (int i = 0; i < N; i++) {
    double x = fresh_real();
    keep_real(power(x));            // @first
    keep_real(power(fresh_real()));
    keep_real(power(OPAQUE_REAL(x))); // @second
  }
  // redundant-compute: wasted=100 power@pow < main@second | power@pow < main@first

  for (int i = 0; i < N; i++) {
    b = digit(), c = digit();
    keep(b_plus_c());
    keep(c_plus_b());
    keep(minus(b, c));
    keep(minus(c, digit()));
  }
  // redundant-compute: wasted=100 c_plus_b@cb | b_plus_c@bc

  for (int i = 0; i < N; i++) {
    double x = fresh_real(), y = fresh_real();
    keep_real(product(x, y));
    keep_real(product(y, x));
    struct pair one = {digit(), digit(), {0}}, other;
    keep(times(one.b, one.c));
    copy(&other, &one);
    keep(times(other.c, first_of(&other)));
  }
  // redundant-compute: wasted=100 product@product | product@product
  // redundant-compute: wasted=100 times@times | times@times

  for (int i = 0; i < N; i++) {
    int x = fresh(), y = digit();
    keep(squares(x, y));
    keep(factors(x, y));
    double u = whole_real(), v = whole_real();
    keep_real(real_squares(u, v));
    keep_real(real_factors(u, v));
    u = whole_real(), v = whole_real();
    keep_real(real_squares(u, v));
    keep_real(not_factors(u, v));
  }
  // redundant-compute: wasted=100 factors@factors | squares@squares
  // redundant-compute: wasted=100 real_factors@factors | real_squares@squares

  for (int i = 0; i < N; i++)
    xs[i] = whole_real(), ys[i] = whole_real();
  all_squares(OPAQUE(N));
  all_factors(OPAQUE(N + 1) - 1);
  // redundant-compute: wasted=100 all_factors@all | all_squares@all

  // Digits that coincide, counters that start again, and counts that reach the same numbers.
  static int counts[16];
  for (int i = 0; i < N; i++)
    for (int j = 0; more(j, 20); j++) {
      keep(scaled(digit(), digit()));
      counts[digit()]++;
    }
  keep(counts[2]);
  // redundant-compute: total wasted=700
}
