// A call out with more lent memory to visit than its list holds does not wait for a fork, which may
// itself be waiting for a lock of libc's that the caller holds.
// RUN: %clang_ctx -O1 %s -o %t && %run timeout -s KILL 30 %t && %expect --labelled
#define _GNU_SOURCE
#include "Inputs/access.h"
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 10 << 20,
       STEP = 512 };
static char *lent;
static _Atomic int round_begun;

static ssize_t flush(void *cookie, const char *text, size_t size) {
  char round = (char)++round_begun;
  usleep(200000);
  for (size_t i = 0; i < SIZE; i += STEP)
    STORE(char, lent + i, round); // @read
  ioctl(-1, 0, lent);
  return size;
}

static void *fork_in_second_round(void *unused) {
  while (round_begun < 2)
    usleep(1000);
  if (!fork())
    raise(SIGKILL);
  wait(NULL);
  return NULL;
}

int main(void) {
  lent = malloc(SIZE);
  FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = flush});
  pthread_t thread;
  pthread_create(&thread, NULL, fork_in_second_round, NULL);
  for (int round = 0; round < OPAQUE(2); round++)
    fputc('a', stream), fflush(NULL);
  pthread_join(thread, NULL);
  char own;
  STORE(char, &own, 1), STORE(char, &own, 2); // @control
  // dead-store: wasted=1 main@control | main@control
}
