// A vectorised loop and the scalar loop that finishes its work are one execution of the source's.
// RUN: %clang_ctx -O2 -fsanitize-ctx-analyses=redundant-load,scope %s -o %t
// RUN: %run %t && %expect --labelled --scopes
// RUN: ctxsan report %t.prof | grep 'loop: scope-vector.c:.* run, vectorised$'
#include "Inputs/access.h"

int in[1200], out[1200];

// Element i + 100 is loaded again 100 iterations later. The last 3 of those are left over.
NOINLINE void add(int *restrict to, const int *from, const int *ahead, long count) {
  for (long i = 0; i < count; i++) { // @add
    int first = from[i];             // @behind
    to[i] = first + ahead[i];        // @ahead
  }
}
// redundant-load: wasted=3612 add@behind | add@ahead across add@add

int main(void) {
  add(out, in, OPAQUE(in + 100), OPAQUE(1003L));
}
