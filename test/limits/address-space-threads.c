// Under `ulimit -v`, a program gets its memory and its threads while other threads use the shadow.
// RUN: %build_both -O2 %s
// RUN: for way in malloc threads again; do (ulimit -v 2097152 -s 8192 && %run_both $way) && \
// RUN:   %dead_stores --in waste | %check || exit; done
// CHECK:      losses: shadow={{[0-9]+}}
// CHECK-NEXT: wasted=24 waste < main | waste < main
// CHECK-NEXT: end
// UNSUPPORTED: qemu
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

enum { WORKERS = 3,
       SIZE = 4 * MB };
static atomic_int started;
static atomic_bool is_over;

static void sweep(volatile char *bytes, long size, long step) {
  assert(bytes);
  for (long at = 0; at < size; at += step)
    bytes[at] = 1;
}

static void *work(void *bytes) {
  started++;
  while (!is_over) {
    sweep(bytes, SIZE, 4096);
    memset(bytes, 1, SIZE);
  }
  return NULL;
}

static void *wait_for_exit(void *unused) { return pause(), NULL; }

int main(int argc, char **argv) {
  waste(3);
  pthread_t workers[WORKERS], idle;
  for (int i = 0; i < WORKERS; i++)
    assert(!pthread_create(&workers[i], NULL, work, malloc(SIZE)));
  while (started < WORKERS)
    sched_yield();
  char *first = malloc(200 * MB);
  sweep(first, 200 * MB, MB);
  if (!strcmp(argv[1], "threads"))
    for (int i = 0; i < 160; i++)
      assert(!pthread_create(&idle, NULL, wait_for_exit, NULL));
  else
    for (int round = strcmp(argv[1], "again") ? 1 : 8; round > 0; round--) {
      char *large = malloc(1400 * MB);
      sweep(large, 1400 * MB, 16 * MB);
      free(large);
      sweep(first, 200 * MB, MB);
    }
  is_over = true;
  for (int i = 0; i < WORKERS; i++)
    assert(!pthread_join(workers[i], NULL));
  free(first);
}
