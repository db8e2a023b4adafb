// contexts N: calls down a tree of ten functions. With recursion=keep its profile has just over N
// contexts, since each call adds two: its entry, and its wasted stores.
#include <stdio.h>
#include <stdlib.h>

enum { FAN_OUT = 10 };

static void (*const visitors[FAN_OUT])(long node);
static long call_count;
static volatile long cell;

#define VISITOR(n)                                                                                 \
  static void visit_##n(long node) {                                                               \
    cell = node % 3;                                                                               \
    cell = node % 2;                                                                               \
    for (long i = 0; i < FAN_OUT && FAN_OUT * node + i + 1 < call_count; i++)                      \
      visitors[i](FAN_OUT * node + i + 1);                                                         \
  }
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)
#define ADDRESS(n) visit_##n,

EACH(VISITOR)
static void (*const visitors[FAN_OUT])(long node) = {EACH(ADDRESS)};

int main(int argc, char **argv) {
  call_count = argc > 1 ? strtol(argv[1], NULL, 10) / 2 : 0;
  visit_0(0);
  printf("%ld\n", cell);
}
