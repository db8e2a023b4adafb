/* A test whose outcome is as good as random. With -DHEALTHY, the values are in order. */
#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 4
#endif
enum { COUNT = 1 << 16 };

unsigned char values[COUNT], chosen[COUNT];

__attribute__((noinline)) static int choose(int least) {
  int count = 0;
  for (int i = 0; i < COUNT; i++)
    if (values[i] >= least)
      chosen[count++] = values[i];
  return count;
}

int main(void) {
  for (unsigned i = 0; i < COUNT; i++) {
#ifdef HEALTHY
    values[i] = i >> 8;
#else
    unsigned hash = i * 2654435761u;
    values[i] = (hash ^ hash >> 15) * 2246822519u >> 24;
#endif
  }
  int count = 0;
  for (int round = 0; round < ROUNDS; round++)
    count += choose(127 + round % 2);
  printf("%d\n", count);
}
