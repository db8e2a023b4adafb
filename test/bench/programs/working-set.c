// Stores, updates and loads 1 GB of doubles, so that every kind of shadow is touched for all of it.
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = (1 << 30) / sizeof(double) };

__attribute__((noinline)) static void fill(double *values) {
  for (long i = 0; i < COUNT; i++)
    values[i] = (double)i;
}

__attribute__((noinline)) static void update(double *values) {
  for (long i = 0; i < COUNT; i++)
    values[i] = values[i] * 0.5 + 1;
}

__attribute__((noinline)) static double sum(const double *values) {
  double total = 0;
  for (long i = 0; i < COUNT; i++)
    total += values[i];
  return total;
}

int main(void) {
  double *values = malloc(COUNT * sizeof(double));
  if (!values) {
    perror("malloc");
    return 1;
  }
  fill(values);
  update(values);
  printf("%f\n", sum(values));
  free(values);
}
