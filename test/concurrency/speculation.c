// The optimiser loads what the source does not, and that is no race.
// RUN: %clang_ctx -O2 %s -o ours && %cases ./ours
// RUN: %rows guarded.prof race | FileCheck %s
// CHECK: total races=0 speculative=1
#include "Inputs/cases.h"

long cell, result, is_wanted, results[256];
struct pair {
  float left, right;
} pairs[256];
float lefts[256];

KEPT void store(void) { cell = 1; } // @store

KEPT void load_if_wanted(void) { result = is_wanted ? cell : 0; }
CASE(guarded) { one_then_other(store, load_if_wanted); }

KEPT void load_in_loop(void) {
  for (int i = 0; i < 256; i++)
    if (results[i])
      results[i] += cell;
}
CASE(hoisted) { one_then_other(store, load_in_loop); }

KEPT void store_rights(void) {
  for (int i = 0; i < 256; i++)
    pairs[i].right = 1;
}
KEPT void load_lefts(void) {
  for (int i = 0; i < 256; i++)
    lefts[i] = pairs[i].left * 2;
}
CASE(strided) { one_then_other(store_rights, load_lefts); }

KEPT void load_always(void) {
  long value = cell; // @load
  result = value > is_wanted ? value : 0;
}
// race(unguarded): races=1 @load | @store
CASE(unguarded) { one_then_other(store, load_always); }
