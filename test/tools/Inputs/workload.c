// Has waste of each kind.
#include <stdio.h>
#include <stdlib.h>

static volatile long cell;

int main(int argc, char **argv) {
  long rounds = 1000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1), sum = 0;
  for (long i = 0; i < rounds; i++) {
    cell = 1;
    cell = 1;
    sum += cell;
  }
  printf("%ld\n", sum);
}
