// A load is compared with the same thread's last load from the same object.
// RUN: %clang_ctx -O1 -pthread %s -o %t && %run_with(analyses=spatial-load) %t && %expect --labelled
// RUN: %run_with(analyses=spatial-load,objects,silent-store) %t && %expect --labelled
#include "Inputs/access.h"
#include <pthread.h>
#include <stdlib.h>

typedef long pair __attribute__((vector_size(16)));

long flat[8] = {5, 5, 5, 5, 5, 5, 5, 5}, other[2] = {5, 6}, ramp[4] = {1, 2, 3, 4};
double smooth[3] = {100, 100.5, 200};
pair pairs[2] = {{7, 7}, {7, 8}};
long shared[2] = {9, 9};

static void *reader(void *unused) {
  LOAD(long, &shared[1]); // Another thread's load is not its partner.
  return unused;
}

NOINLINE static void fresh_variable(int index) {
  long local[2];
  STORE(long, &local[index], 3);
  LOAD(long, &local[index]); // @local
}

int main(void) {
  for (int i = 0; i < 8; i++) {
    LOAD(long, &flat[i]);      // @flat
    LOAD(long, &other[i % 2]); // @other
  }
  LOAD(long, &flat[7]); // @again
  for (int i = 0; i < 4; i++)
    LOAD(long, &ramp[i]); // @ramp
  // spatial-load: wasted=56 main@flat | main@flat

  LOAD(double, &smooth[0]); // @first
  LOAD(double, &smooth[1]); // @near
  LOAD(double, &smooth[2]); // @far
  // spatial-load: approx=8 main@near | main@first

  LOAD(pair, &pairs[0]); // @low
  LOAD(pair, &pairs[1]); // @high
  // spatial-load: wasted=8 main@low | main@low
  // spatial-load: wasted=8 main@high | main@low

  // A new object at an old address has no last load.
  for (int i = 0; i < 2; i++) {
    long *block = malloc(16);
    STORE(long, &block[i], 3);
    LOAD(long, &block[i]); // @block
    free(block);
    fresh_variable(i);
  }

  pthread_t thread;
  LOAD(long, &shared[0]); // @before
  pthread_create(&thread, NULL, reader, NULL); // @thread
  pthread_join(thread, NULL);
  LOAD(long, &shared[1]); // @after
  // spatial-load: wasted=8 main@after | main@before
}
