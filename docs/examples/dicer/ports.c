/* A loop that keeps the divider busy. With -DHEALTHY, it multiplies by a reciprocal. */
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 100
#endif
enum { COUNT = 1024 };

double lengths[COUNT], scaled[COUNT];

__attribute__((noinline)) static void scale(double unit) {
  for (int i = 0; i < COUNT; i++)
#ifdef HEALTHY
    scaled[i] = lengths[i] * (1 / unit);
#else
    scaled[i] = lengths[i] / unit;
#endif
}

int main(void) {
  for (int i = 0; i < COUNT; i++)
    lengths[i] = i;
  for (int round = 1; round <= ROUNDS; round++)
    scale(round);
  printf("%.3f\n", scaled[COUNT - 1]);
}
