// A block that is replaced, again and again, by a copy of all but its start.
// RUN: %clang_ctx -O1 -fno-builtin %s -o %t && %run %t && %expect --labelled --metrics=shrunk,copied
// RUN: ctxsan report --analysis=allocation %t.prof | grep 'Each block replaces one'
#include "Inputs/access.h"

#include <stdlib.h>
#include <string.h>

NOINLINE void consume(size_t size, size_t step, int count) {
  char *rest = calloc(1, size);
  for (int i = 0; i < count; i++) {
    size -= step;
    char *shorter = malloc(size); // @shorter
    memcpy(shorter, rest + step, size);
    free(rest); // @longer
    rest = shorter;
  }
  free(rest);
}

int main(void) {
  consume(1000, 10, 48); // @long
  consume(1000, 10, 8);
  consume(200, 1, 16);
  consume(1000, 0, 8);
  return 0;
}
// allocation: shrunk=40 copied=28600 consume@shorter < main@long | consume@longer < main@long
