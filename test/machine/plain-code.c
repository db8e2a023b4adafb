// Each function's instructions, spills, reloads and pushes are those that the plain build runs.
// REQUIRES: x86_64
// DEFINE: %{assembly} = %python %S/Inputs/assembly.py
// DEFINE: %{flags} =
// DEFINE: %{run} = %clang %{flags} -S %s -o - | %{assembly} count > counted.s && \
// DEFINE:   %clang counted.s %S/Inputs/counts.c -lm -o counted && ./counted 2> counts && \
// DEFINE:   %clang_ctx -fsanitize-ctx-analyses=icache,spills %{flags} %s -lm -o %t && %run %t
// DEFINE: %{compare} = %{assembly} compare %t.prof spills reloads pushes fetches < counts

// Here arguments are not pushed but moved, and the marks of variables' lifetimes add a few jumps.
// REDEFINE: %{flags} = -O0
// RUN: %{run} && %{assembly} compare %t.prof spills reloads < counts
// REDEFINE: %{flags} = -O1 -fno-omit-frame-pointer
// RUN: %{run} && %{compare}
// REDEFINE: %{flags} = -O3 -g -fPIC -ffunction-sections
// RUN: %{run} && %{compare}
// REDEFINE: %{flags} = -Os
// RUN: %{run} && %{compare}
// REDEFINE: %{flags} = -O2
// RUN: %{run} && %{compare} | FileCheck %s
#include "Inputs/lines.h"
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

enum { TIMES = 1000 };
volatile long input = 3;
volatile double real = 1.5;
long data[TIMES];

KEPT void opaque(void) { input = input; }

// Every floating-point register is the caller's to save.
// CHECK: across_call: spills=1000 reloads=1000
KEPT double across_call(int count) {
  double sum = real;
  for (int i = 0; i < count; i++) {
    opaque();
    sum += real;
  }
  return sum;
}

// CHECK: across_libcall: spills={{[1-9]}}
KEPT double across_libcall(int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += fmod(real, i + 1);
  return sum;
}

// The reloads are in one arm.
// CHECK: across_rare_call: spills={{[1-9]}}
KEPT double across_rare_call(int count) {
  double sum = real;
  for (int i = 0; i < count; i++) {
    if (__builtin_expect(data[i] % 10 == 0, 0))
      opaque();
    sum *= real;
  }
  return sum;
}

KEPT long eight(long a, long b, long c, long d, long e, long f, long g, long h) {
  return a + b + c + d + e + f + g + h + input;
}

// CHECK: arguments: spills=0 reloads=0 pushes=200{{[0-9]}}
KEPT long arguments(int count) {
  long sum = 0;
  for (int i = 0; i < count; i++)
    sum += eight(input, input, input, input, input, input, input, input);
  return sum;
}

#define EACH(X) X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h) X(j) X(k) X(l) X(m) X(n) X(o) X(p) X(q) X(r) X(s)
#define DECLARE(name) unsigned long name = input;
#define MIX(name) name = name * 3 + input;
#define ADD(name) +name

// Its dispatch is copied into each case.
// CHECK: interpret: spills={{[1-9]}}
KEPT long interpret(const long *code, int count) {
  static const void *const cases[] = {&&mix, &&call, &&skip};
  EACH(DECLARE)
#define NEXT          \
  if (!count--)       \
    return EACH(ADD); \
  goto *cases[*code++ % 3]
  NEXT;
mix:
  EACH(MIX)
  NEXT;
call:
  opaque();
  NEXT;
skip:
  a ^= s;
  NEXT;
}

static jmp_buf out;
KEPT void leave(long value) {
  if (value % 4 == 0)
    longjmp(out, 1);
}

// What follows a call that does not return does not run.
// CHECK: left: spills=1000 reloads=750
KEPT double left(long value) {
  double kept = real;
  leave(value);
  return kept + real;
}

// The control.
// CHECK: light: spills=0 reloads=0 pushes=0
KEPT long light(int count) {
  long sum = 0;
  for (int i = 0; i < count; i++)
    sum += data[i];
  return sum;
}

// CHECK: pressure: spills={{[1-9][0-9][0-9][0-9]}}
KEPT long pressure(int count) {
  EACH(DECLARE)
  for (int i = 0; i < count; i++) {
    EACH(MIX)
  }
  return EACH(ADD);
}

// CHECK: recurse: spills=0 reloads=0 pushes={{[1-9]}}
KEPT long recurse(int depth) { return depth < 2 ? input : recurse(depth - 1) ^ 3 * recurse(depth - 2); }

// Only the calls that get past the test save registers, and they end in a jump.
// CHECK: wrapped: spills=0 reloads=0 pushes=1000 fetches
KEPT void wrapped(long value) {
  if (value & 1)
    return;
  opaque();
  data[0] = value;
  opaque();
}

int main(void) {
  for (int i = 0; i < TIMES; i++)
    data[i] = i * i % 77;
  int count = (int)(TIMES + input - 3);
  real = across_call(count) + across_libcall(count) + across_rare_call(count);
  data[1] = arguments(count) + interpret(data, count) + light(count) + pressure(count) + recurse(12);
  for (volatile int i = 0; i < TIMES; i++) {
    wrapped(i);
    if (!setjmp(out))
      real = left(i);
  }
  exit(0);
}
