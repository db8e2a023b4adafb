// Dumps, resets and backtraces while threads run.
// RUN: %use_server && %clang_ctx -O1 -pthread %s -o app && begin control=1 ./app
// RUN: ctxsan control $pid backtrace | FileCheck %s --check-prefix=TRACE
// RUN: for i in 1 2 3; do ctxsan control $pid dump; done
// RUN: ask phase && ctxsan control $pid reset && ctxsan control $pid dump
// RUN: ctxsan control $pid stop && ctxsan control $pid dump && ctxsan control $pid dump
// RUN: finish && %python %S/Inputs/check_dumps.py $pid
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { THREADS = 3,
       HEAD_START = 10000 };

static struct {
  _Alignas(64) volatile long cell;
  atomic_long rounds;
  atomic_bool is_late;
} slots[THREADS];
static atomic_int phase;

__attribute__((noinline)) void spin(long self, int during) {
  while (phase == during) {
    slots[self].cell = 1;
    slots[self].rounds++;
  }
}

__attribute__((noinline)) void early(long self) { spin(self, 0); }
__attribute__((noinline)) void late(long self) { spin(self, 1); }

// TRACE:      thread 0
// TRACE-NEXT: #0 main
// TRACE:      thread 3
// TRACE-NEXT: #0 spin
// TRACE-NEXT: #1 early
// TRACE-NEXT: #2 worker {{.*}}busy.c:[[#@LINE+3]]
// TRACE-NEXT: #3 main
static void *worker(void *self) {
  early((long)self);
  slots[(long)self].is_late = 1;
  late((long)self);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++) {
    pthread_create(&threads[i], NULL, worker, (void *)i);
    while (slots[i].rounds < HEAD_START)
      usleep(1000);
  }
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  for (char line[16]; read(STDIN_FILENO, line, sizeof line) > 0;) {
    phase = 1;
    for (int i = 0; i < THREADS; i++)
      while (!slots[i].is_late)
        usleep(1000);
    dprintf(STDOUT_FILENO, "ok\n");
  }
  phase = 2;
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
}
