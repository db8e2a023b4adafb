// A fork while other threads allocate and start threads leaves the child no lock to wait for.
// RUN: %clang_ctx -O1 %s -o program
// RUN: env CTXSAN_OPTIONS=top=0 ./program
// RUN: %wasted *.prof > counts
// RUN: grep 'ended=exit stores=11$' counts | count 40
// RUN: grep 'ended=exit stores=5$' counts | count 1
#include "Inputs/waste.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *allocate(void *unused) {
  for (size_t size = 8; size < 1 << 20; size *= 2) {
    char *volatile block = malloc(size);
    block[size - 1] = 1;
    free(block);
  }
  return NULL;
}

static void on_thread(void *(*routine)(void *)) {
  pthread_t thread;
  assert(!pthread_create(&thread, NULL, routine, NULL));
  pthread_join(thread, NULL);
}

static void *churn(void *unused) {
  for (;;) {
    allocate(NULL);
    on_thread(allocate);
  }
}

static void *in_child(void *unused) {
  waste(10);
  return allocate(NULL);
}

int main(void) {
  waste(5);
  for (int i = 0; i < 2; i++)
    pthread_create(&(pthread_t){0}, NULL, churn, NULL);
  for (int i = 0; i < 40; i++) {
    if (!fork()) {
      waste(1);
      on_thread(in_child);
      exit(0);
    }
    int status;
    assert(wait(&status) > 0 && !status);
  }
}
