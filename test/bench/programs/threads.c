// threads N: each of N threads does the same calls, loads and stores on a table of its own.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_THREADS = 2,
       CELLS = 1 << 13,
       BATCH = 64,
       BATCHES = 1000000 };

__attribute__((noinline)) static uint64_t scatter(uint64_t *table, uint64_t state) {
  for (int i = 0; i < BATCH; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    // A quarter of these add 0, so that there is waste to count.
    table[(state >> 32) % CELLS] += state >> 62;
  }
  return state;
}

static void *work(void *result) {
  uint64_t *table = calloc(CELLS, sizeof *table), state = 1;
  if (!table)
    abort();
  for (int i = 0; i < BATCHES; i++)
    state = scatter(table, state);
  *(uint64_t *)result = table[state % CELLS];
  free(table);
  return NULL;
}

int main(int argc, char **argv) {
  long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (count < 1 || count > MAX_THREADS) {
    fputs("usage: threads 1|2\n", stderr);
    return 2;
  }
  pthread_t threads[MAX_THREADS];
  uint64_t results[MAX_THREADS];
  for (long i = 0; i < count; i++)
    if (pthread_create(&threads[i], NULL, work, &results[i]))
      abort();
  for (long i = 0; i < count; i++) {
    pthread_join(threads[i], NULL);
    printf("%llu\n", (unsigned long long)results[i]);
  }
}
