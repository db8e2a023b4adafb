// Threads that race to end the process leave one profile and one report.
// RUN: %clang_ctx -O1 %s -o program
// RUN: for run in 1 2 3 4 5 6 7 8; do rm -f *.prof; \
// RUN:   echo $(%status ./program 2>report) $(%wasted *.prof) \
// RUN:     reports=$(grep -c '^CtxSan report' report) | FileCheck %s || exit; done
// CHECK: exited with 5 {{[^ ]*}} ended={{_?exit}} stores=3 end reports=1
#include "Inputs/waste.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 4 };
static pthread_barrier_t barrier;

static void *leave(void *unused) {
  pthread_barrier_wait(&barrier);
  _exit(5);
}

int main(void) {
  waste(3);
  pthread_barrier_init(&barrier, NULL, THREADS + 1);
  for (int i = 0; i < THREADS; i++)
    pthread_create(&(pthread_t){0}, NULL, leave, NULL);
  pthread_barrier_wait(&barrier);
  exit(5);
}
