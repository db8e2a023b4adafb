// readers N: N threads share a fixed number of lookups in one table, which none of them changes.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_THREADS = 2,
       CELLS = 1 << 11,
       LOOKUPS = 1 << 26 };

static uint64_t table[CELLS];
static long count;

static void *look_up(void *result) {
  uint64_t state = *(uint64_t *)result, sum = 0;
  for (long left = LOOKUPS / count; left; left--) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    sum += table[(state >> 32) % CELLS];
  }
  *(uint64_t *)result = sum;
  return NULL;
}

int main(int argc, char **argv) {
  count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (count < 1 || count > MAX_THREADS) {
    fputs("usage: readers 1|2\n", stderr);
    return 2;
  }
  for (uint64_t i = 0; i < CELLS; i++)
    table[i] = i * i;
  pthread_t threads[MAX_THREADS];
  uint64_t results[MAX_THREADS] = {1, 2};
  const long started = count;
  for (long i = 0; i < started; i++)
    if (pthread_create(&threads[i], NULL, look_up, &results[i]))
      abort();
  for (long i = 0; i < started; i++) {
    pthread_join(threads[i], NULL);
    printf("%llu\n", (unsigned long long)results[i]);
  }
}
