/* Look-ups all over a large table, each followed by work that hides the next from the processor.
 * With -DHEALTHY, the keys are in order. */
#include <stdio.h>
#include <stdlib.h>

#ifndef ROUNDS
#define ROUNDS 2
#endif
#ifndef BITS
#define BITS 18
#endif
enum { ENTRIES = 1 << BITS, KEYS = ENTRIES / 4 };

#define STIR(x) (((x) ^ (x) >> 7 ^ (x) << 9) + 11)

__attribute__((noinline)) static unsigned long look_up(const unsigned long *table,
                                                       const unsigned *keys) {
  unsigned long sum = 0;
  for (int i = 0; i < KEYS; i++) {
    unsigned long value = table[keys[i]];
    value = STIR(value), value = STIR(value), value = STIR(value), value = STIR(value);
    value = STIR(value), value = STIR(value), value = STIR(value), value = STIR(value);
    sum += value;
  }
  return sum;
}

int main(void) {
  unsigned long *table = malloc(ENTRIES * sizeof *table), sum = 0;
  unsigned *keys = malloc(KEYS * sizeof *keys);
  for (int i = 0; i < ENTRIES; i++)
    table[i] = i;
  for (unsigned i = 0; i < KEYS; i++) {
#ifdef HEALTHY
    keys[i] = i;
#else
    unsigned hash = i * 2654435761u;
    keys[i] = (hash ^ hash >> 15) * 2246822519u >> (32 - BITS);
#endif
  }
  for (int round = 0; round < ROUNDS; round++) {
    table[0] = round;
    sum += look_up(table, keys);
  }
  printf("%lu\n", sum);
  free(keys);
  free(table);
}
