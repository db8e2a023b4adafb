/* Two threads count, each in its own field: false-sharing packed|padded [STEPS]. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 100 };

static struct {
  _Alignas(64) atomic_long sent;
  atomic_long received;
} packed;

static struct {
  _Alignas(64) atomic_long sent;
  _Alignas(64) atomic_long received;
} padded;

static long steps;
static pthread_barrier_t round_begins;

static void *send(void *counter) {
  for (long round = 0, count = steps; round < ROUNDS; round++) {
    pthread_barrier_wait(&round_begins);
    for (long step = 0; step < count; step++)
      atomic_fetch_add((atomic_long *)counter, 1);
  }
  return NULL;
}

static void receive(atomic_long *counter) {
  for (long round = 0, count = steps; round < ROUNDS; round++) {
    pthread_barrier_wait(&round_begins);
    for (long step = 0; step < count; step++)
      atomic_fetch_add(counter, 1);
  }
}

int main(int argc, char **argv) {
  int is_padded = argc > 1 && !strcmp(argv[1], "padded");
  steps = argc > 2 ? strtol(argv[2], NULL, 10) : 200000;
  pthread_t sender;
  pthread_barrier_init(&round_begins, NULL, 2);
  pthread_create(&sender, NULL, send, is_padded ? &padded.sent : &packed.sent);
  receive(is_padded ? &padded.received : &packed.received);
  pthread_join(sender, NULL);
  printf("%ld\n", packed.sent + packed.received + padded.sent + padded.received);
}
