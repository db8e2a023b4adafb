/* Two phases whose tables each fit a 32 KiB cache, but not together.
 * With -DHEALTHY, each does all its rounds before the other begins. */
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 100
#endif
enum { COUNT = 3072 };

long heights[COUNT], weights[COUNT];

__attribute__((noinline)) static void grow(void) {
  for (int i = 0; i < COUNT; i++)
    heights[i] += i;
}

__attribute__((noinline)) static void feed(void) {
  for (int i = 0; i < COUNT; i++)
    weights[i] += 3;
}

int main(void) {
#ifdef HEALTHY
  for (int round = 0; round < ROUNDS; round++)
    grow();
  for (int round = 0; round < ROUNDS; round++)
    feed();
#else
  for (int round = 0; round < ROUNDS; round++) {
    grow();
    feed();
  }
#endif
  printf("%ld\n", heights[COUNT - 1] + weights[COUNT - 1]);
}
