// The default build notices libm being called again with the same arguments, and only then shows
// an analysis for it.
// RUN: %clang_ctx -O0 %s -lm -o %t && %run %t && %expect all --labelled
// RUN: %clang_ctx -O2 -fno-math-errno %s -lm -o %t && %run %t && %expect all --labelled
// RUN: %clang_ctx -O2 %s -lm -o %t && %run %t && %expect all --labelled
// RUN: ctxsan report --all %t.prof | FileCheck %s
// CHECK-DAG: repeated-call: {{.*}} in power
// CHECK-DAG: repeated-call: {{.*}} in decay
// CHECK-DAG: value: argument 1 is 100% equal to -0.25

// RUN: %run %t controls && ctxsan report --format=json %t.prof | not grep '"repeated-call"'
// RUN: %run_with(analyses=dead-store) %t && ctxsan report --format=json %t.prof | not grep '"repeated-call"'
// RUN: %run_with(analyses=repeated-call) %t controls && %expect controls --labelled

// The counts are there all the same, for a view that names them, a gate, a comparison and a sum.
// RUN: %run_with(output=loud.prof) %t && %run_with(output=quiet.prof) %t controls
// RUN: %rows quiet.prof repeated-call --analysis=repeated-call | grep '^total calls=400 wasted=0\b'
// RUN: ctxsan diff --fail-above=repeated-call.wasted=0 --format=json quiet.prof quiet.prof > same.json
// RUN: not grep '"repeated-call"' same.json
// RUN: ctxsan diff --format=json loud.prof quiet.prof | grep '"calls": -400, "wasted": -199'
// RUN: ctxsan diff --format=json quiet.prof loud.prof | grep '"calls": 400, "wasted": 199'
// RUN: ctxsan export -o fixed.html --before=loud.prof quiet.prof
// RUN: grep -c '"analysis":"repeated-call","kind":0,"status":"fixed"' fixed.html
// RUN: ctxsan report quiet.prof quiet.prof | not grep '^  repeated-call'
// RUN: ctxsan report quiet.prof loud.prof quiet.prof | grep 'repeated-call .* 199 of 1,600 '
// RUN: %run_with(analyses=dead-store,silent-store,redundant-load:output=three.prof) %t
// RUN: ctxsan merge -o sum.prof three.prof loud.prof
#include "Inputs/operations.h"

NOINLINE double power(double x, double y) { return pow(x, y); } // @pow
NOINLINE float decay(float x) { return expf(x); }               // @exp
NOINLINE double wave(double x) { return sin(x); }
NOINLINE double other_wave(double x) { return cos(x); }

int main(int argc, char **argv) {
  for (int i = 0; i < 100; i++) {
    double x = fresh_real();
    keep_real(wave(x));
    keep_real(other_wave(x));
    keep_real(power(1.001, x));
    keep_real(power(x, 1.001));
    if (argc > 1)
      continue;
    keep_real(power(x, 0.3)); // @first
    keep_real(power(OPAQUE_REAL(x), 0.3)); // @second
    keep_real(decay((float)OPAQUE_REAL(-0.25))); // @steady
    keep_real(decay(1 / (float)x));
  }
}
// repeated-call(all): wasted=100 power@pow < main@second | power@pow < main@first
// repeated-call(all): wasted=99 decay@exp < main@steady | decay@exp < main@steady
// repeated-call(all): total calls=800 wasted=199
// repeated-call(controls): total calls=400 wasted=0
