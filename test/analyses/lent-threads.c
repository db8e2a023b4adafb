// A library's own thread reads lent memory with no call between the stores, once it is signalled.
// Meanwhile other threads call out all the time, and so scan the cards that are being stored to.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC %s -o %t.so && %clang_ctx -O1 %s %t.so -o %t
// RUN: %run %t && %expect --labelled
#include <pthread.h>
#include <semaphore.h>

enum { ROUNDS = 2000 };

struct mailbox {
  sem_t full, empty;
  long *letter, sum;
};

#ifdef LIBRARY
static void *serve(void *argument) {
  struct mailbox *box = argument;
  for (int i = 0; i < 2 * ROUNDS; i++) {
    sem_wait(&box->full);
    box->sum += *box->letter;
    sem_post(&box->empty);
  }
  return NULL;
}
void start(struct mailbox *box) { pthread_create(&(pthread_t){0}, NULL, serve, box); }
void nothing(void) {}
#else
#include "Inputs/access.h"

void start(struct mailbox *), nothing(void);
static _Atomic int is_done;

static void *call_out(void *unused) {
  while (!is_done)
    nothing();
  return unused;
}

int main(void) {
  static struct mailbox box;
  static long own;
  pthread_t caller;
  sem_init(&box.full, 0, 0), sem_init(&box.empty, 0, 0);
  start(&box);
  pthread_create(&caller, NULL, call_out, NULL);
  for (int i = 0; i < ROUNDS; i++) {
    long *letter = box.letter = malloc(sizeof *letter);
    for (int j = 0; j < 2; j++) {
      STORE(long, letter, 1), STORE(long, &own, 1); // @own
      sem_post(&box.full), sem_wait(&box.empty);
    }
    free(letter);
  }
  is_done = 1;
  pthread_join(caller, NULL);
  return box.sum != 2L * ROUNDS;
  // dead-store: wasted=31992 main@own | main@own
}
#endif
