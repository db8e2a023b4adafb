// contexts N: calls down a tree of ten functions, each of which wastes some accesses.
// With recursion=keep, its profile has just over N contexts: each call adds an entry, a loop and
// a site.
#include <stdio.h>
#include <stdlib.h>

enum { FAN_OUT = 10 };

static void (*volatile visitors[FAN_OUT])(long node);
long fan_out = FAN_OUT; // Not a constant, or each function would be unrolled.
static long call_count;
static volatile long cell;

#define VISITOR(n)                                                            \
  static void visit_##n(long node) {                                          \
    cell = node % 3;                                                          \
    cell = node % 2;                                                          \
    for (long i = 0; i < fan_out && fan_out * node + i + 1 < call_count; i++) \
      visitors[i](fan_out * node + i + 1);                                    \
  }
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
#define ADDRESS(n) visit_##n,

EACH(VISITOR)
static void (*volatile visitors[FAN_OUT])(long node) = {EACH(ADDRESS)};

int main(int argc, char **argv) {
  call_count = argc > 1 ? strtol(argv[1], NULL, 10) / 3 : 0;
  visit_0(0);
  printf("%ld\n", cell);
}
