// However deep recursion goes, and by whichever way, it needs no more contexts than these.
// UNSUPPORTED: qemu
// RUN: %clang_ctx -O2 %s -o %t
// RUN: for way in calls tails qsort threads; do \
// RUN:   (ulimit -s 262144 && %run_with(max_contexts=10000) %t $way) && \
// RUN:   %dead_stores --by=function --in put | FileCheck %s --check-prefixes=CHECK,${way^^} || exit; done
// CHECK:   losses: none
// CALLS:   wasted=4000000 put
// TAILS:   wasted=40000000 put
// QSORT:   wasted=80000 put
// THREADS: wasted=24000 put

// The control: the limit is too low for a frame at each depth.
// RUN: (ulimit -s 262144 && %run_with(max_contexts=10000:recursion=keep) %t threads)
// RUN: %dead_stores --by=function | grep '^losses: contexts='
#define CELL_STORAGE
#include "../harness/cell.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum { FUNCTIONS = 5 };
typedef long step(long depth);

// Each of five functions calls any of them, at random.
#define FIVE(name, how)               \
  static step *const name[FUNCTIONS]; \
  ONE(name, 0, how)                   \
  ONE(name, 1, how)                   \
  ONE(name, 2, how)                   \
  ONE(name, 3, how)                   \
  ONE(name, 4, how)                   \
  static step *const name[] = {name##0, name##1, name##2, name##3, name##4};
#define ONE(name, number, how)                    \
  NOINLINE static long name##number(long depth) { \
    put();                                        \
    if (!depth)                                   \
      return number;                              \
    how name[random() % FUNCTIONS](depth - 1);    \
  }

#define CALL return 1 +
#define JUMP __attribute__((musttail)) return
FIVE(calls, CALL)
FIVE(tails, JUMP)

static long left;
static sem_t done;

static int sort(const void *a, const void *b) {
  put();
  if (left--)
    qsort((char[2]){0}, 2, 1, sort);
  return 0;
}

static void *start(void *unused) {
  pthread_t thread;
  put();
  assert(left-- ? !pthread_create(&thread, NULL, start, NULL) && !pthread_detach(thread) : !sem_post(&done));
  return NULL;
}

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "calls"))
    calls0(500000);
  if (!strcmp(argv[1], "tails"))
    tails0(5000000);
  if (!strcmp(argv[1], "qsort")) {
    left = 10000;
    sort(NULL, NULL);
  }
  if (!strcmp(argv[1], "threads")) {
    left = 3000;
    sem_init(&done, 0, 0);
    start(NULL);
    sem_wait(&done);
  }
}
