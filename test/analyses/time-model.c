// Instrumented code takes the time of a model, which is the same in every run.
// DEFINE: %{facts} = %python %S/Inputs/time_facts.py %s
// RUN: %clang_ctx -O2 -fno-math-errno %s -o %t -lm && %run %t && %{facts} %t.prof
// RUN: ctxsan merge -o %t.twice %t.prof %t.prof && %{facts} %t.twice
// RUN: ctxsan diff --format=json --analysis=time %t.prof %t.twice | FileCheck %s --check-prefix=DIFF
// RUN: not ctxsan diff --fail-above=time.nanoseconds=99% %t.prof %t.twice >%t.out
// RUN: ctxsan diff --fail-above=time.nanoseconds=100% %t.prof %t.twice >%t.out
// DIFF: "nanoseconds":{{ *[1-9]}}
//
// Text shows it when asked, and the exports always do.
// RUN: ctxsan report %t.prof | not grep '^  time  '
// RUN: ctxsan report --analysis=time --by=function %t.prof | FileCheck %s
// CHECK: {{^  time  [0-9.]+ us$}}
// RUN: ctxsan annotate --analysis=time %t.prof | grep '@chain'
// RUN: ctxsan export --to=folded --analysis=time %t.prof | grep -E '^main;fill;memset [0-9]+$'
// RUN: ctxsan export --to=callgrind %t.prof | grep '^events:.*nanoseconds'
//
// It comes with any analysis that has findings, and with no other.
// RUN: %run_with(analyses=dead-store) %t && %{facts} %t.prof
// RUN: %run_with(analyses=calls) %t && not ctxsan report --analysis=time %t.prof
// RUN: %clang_ctx -O2 -fno-math-errno -fsanitize-ctx-analyses=time %s -o %t -lm && %run %t
// RUN: %{facts} %t.prof && ctxsan report %t.prof | FileCheck %s
#include "Inputs/access.h"

#include <math.h>

enum { TRIPS = 100000 };

struct node {
  struct node *next;
} ring = {&ring};
char buffer[1 << 16];
volatile double sink;

// time: 1.99 * once < twice < 2.01 * once
NOINLINE void count(int trips) {
  for (int i = 0; i < trips; i++)
    STORE(int, buffer, i);
}
NOINLINE void once(void) { count(OPAQUE(TRIPS)); }
NOINLINE void twice(void) { count(OPAQUE(2 * TRIPS)); }

// The same loads take longer when each waits for the last.
// time: own("chase@chain") > 0.8 * chase > 3 * scan > 0
NOINLINE void chase(struct node *node) {
  for (int i = 0; i < TRIPS; i++)
    node = *(struct node *volatile *)&node->next; // @chain
}
NOINLINE void scan(struct node *node) {
  for (int i = 0; i < TRIPS; i++)
    LOAD(struct node *, &node->next);
}

// A cursor that chooses among links waits for the cache, which a plain list does not.
// time: descend > 2.5 * chase
struct fork {
  struct fork *left, *right;
} forks = {&forks, &forks};
NOINLINE void descend(struct fork *fork, unsigned way) {
  for (int i = 0; i < TRIPS; i++)
    fork = *(struct fork *volatile *)(way >> i % 32 & 1 ? &fork->left : &fork->right);
}

// Calls that have no hook are frames too, and a bulk operation goes by its bytes.
// time: own("memset < fill@long") > 100 * own("memset < fill@short") > 0
// time: not has_file("memset") and has_file("fill")
NOINLINE void fill(void) {
  for (int i = 0; i < 10; i++) {
    FENCED(memset(buffer, i, OPAQUE(sizeof buffer))); // @long
    FENCED(memset(buffer, i, OPAQUE(16)));            // @short
  }
}

// time: own("cos < wave@cosine") > wave / 2 > 0 and not has_file("cos")
NOINLINE void wave(void) {
  for (int i = 0; i < 1000; i++)
    sink = cos(sink); // @cosine
}

// time: never == 0
NOINLINE void never(void) { count(OPAQUE(TRIPS)); }

int main(int argc, char **argv) {
  (void)argv;
  once();
  twice();
  chase(OPAQUE(&ring));
  scan(OPAQUE(&ring));
  descend(OPAQUE(&forks), OPAQUE(5U));
  fill();
  wave();
  if (argc > 1)
    never();
}
