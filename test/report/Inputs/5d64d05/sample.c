// The program of sample.prof. Its lines must stay where they are.
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

struct account {
  long id, balance;
};

static volatile long table[256];
static volatile double base = 2, sum;

__attribute__((noinline)) static void clear(volatile struct account *account) {
  for (int i = 0; i < 8; i++)
    account->balance = 0;
}

static void *scan(void *unused) {
  for (int i = 0; i < 1024; i++)
    if (table[i * 8 % 256])
      table[i % 256] = i;
  return unused;
}

static int compare(const void *a, const void *b) {
  table[0] = 1;
  table[0] = 0;
  return *(const int *)a - *(const int *)b;
}

int main(void) {
  struct account *account = malloc(sizeof *account);
  clear(account);
  free(account);
  int pair[] = {2, 1};
  qsort(pair, 2, sizeof *pair, compare);
  for (int i = 0; i < 200; i++)
    sum = pow(base, 1.5);
  pthread_t thread;
  pthread_create(&thread, NULL, scan, NULL);
  return pthread_join(thread, NULL);
}
