// History is shared between threads, and a thread's path goes on into the call that created it.
// RUN: %clang_ctx -O1 %s -o %t && %run %t && %expect --labelled
#include "Inputs/access.h"
#include <pthread.h>

long dead, live;
void *work(void *unused) {
  STORE(long, &dead, 2); // @b
  LOAD(long, &live);
  return unused;
}

int main(void) {
  STORE(long, &dead, 1); // @a
  STORE(long, &live, 1); // @live
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL); // @create
  pthread_join(thread, NULL);
  STORE(long, &live, 2); // @c
  // dead-store: wasted=8 work@b < main@create | main@a
}
