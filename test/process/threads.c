// A thread's path goes on into the call that created it, and no frame of the runtime shows.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do %run ./$program && \
// RUN:   %rows %t.prof dead-store --in waste | FileCheck %s || exit; done
#include "Inputs/waste.h"

#include <pthread.h>
#include <threads.h>

static void *posix(void *count) {
  waste((int)(long)count);
  return (void *)42;
}

static int c11(void *count) {
  waste((int)(long)count);
  return -43;
}

int main(void) {
  pthread_t first;
  void *result;
  // CHECK: wasted=24 waste:{{[0-9]+}} < posix:{{[0-9]+}} < main:[[#@LINE+1]] |
  assert(!pthread_create(&first, NULL, posix, (void *)3));
  assert(!pthread_join(first, &result) && result == (void *)42);

  thrd_t second;
  int code;
  // CHECK-NEXT: wasted=16 waste:{{[0-9]+}} < c11:{{[0-9]+}} < main:[[#@LINE+1]] |
  assert(thrd_create(&second, c11, (void *)2) == thrd_success);
  assert(thrd_join(second, &code) == thrd_success && code == -43);

  pthread_attr_t impossible;
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, 1ul << 60);
  assert(pthread_create(&first, &impossible, posix, (void *)1));
  // CHECK-NEXT: end
}
