// Each thread reuses only the blocks that it freed itself.
// RUN: %clang_ctx -O1 -fno-builtin -pthread %s -o %t
// RUN: %run_with(analyses=allocation) %t
// RUN: %rows %t.prof allocation --in work | FileCheck %s --check-prefix=WORK
// RUN: %rows %t.prof allocation --in hand_over | FileCheck %s --check-prefix=HAND --implicit-check-not=reusable={{.*}}hand_over
// WORK: wasted=198 reusable=198 alone=198 work:
// HAND: blocks=20 bytes=800 hand_over:
#include "Inputs/access.h"
#include <pthread.h>

static void *work(void *unused) {
  for (int i = 0; i < 100; i++)
    free(malloc(32));
  return unused;
}

static void *take(void *block) {
  free(block);
  return NULL;
}

NOINLINE static void hand_over(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, take, malloc(40));
  pthread_join(thread, NULL);
}

int main(void) {
  pthread_t threads[2];
#pragma nounroll
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
  for (int i = 0; i < 20; i++)
    hand_over();
}
