// Two threads each work on a table of their own, and add what they find to accounts under locks.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 2,
       ACCOUNTS = 64,
       CELLS = 1 << 14,
       BATCH = 100,
       BATCHES = 100000 };

static struct account {
  _Alignas(64) pthread_mutex_t lock;
  uint64_t balance, entries;
} accounts[ACCOUNTS];

static void *work(void *seed) {
  uint32_t *table = calloc(CELLS, sizeof *table);
  uint64_t state = *(const uint64_t *)seed;
  if (!table)
    abort();
  for (int batch = 0; batch < BATCHES; batch++) {
    uint64_t sum = 0;
    for (int i = 0; i < BATCH; i++) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      sum += table[(state >> 32) % CELLS]++;
    }
    struct account *account = &accounts[(state >> 40) % ACCOUNTS];
    pthread_mutex_lock(&account->lock);
    account->balance += sum;
    account->entries++;
    pthread_mutex_unlock(&account->lock);
  }
  free(table);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  uint64_t seeds[THREADS] = {1, 2}, sum = 0;
  for (int i = 0; i < ACCOUNTS; i++)
    pthread_mutex_init(&accounts[i].lock, NULL);
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, work, &seeds[i]))
      abort();
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  for (int i = 0; i < ACCOUNTS; i++)
    sum += accounts[i].balance * accounts[i].entries;
  printf("%llu\n", (unsigned long long)sum);
}
