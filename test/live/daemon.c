// The channel survives all that a daemon does, and the process still ends as it would have.
// RUN: %use_server && %clang_ctx -O1 -pthread %s -o dynamic && %clang_ctx -O1 -static %s -o static
// RUN: for program in dynamic static; do begin control=1 ./$program && \
// RUN:   ctxsan control $pid backtrace | FileCheck %s && test -f $(ctxsan control $pid dump) && \
// RUN:   finish && test -f $pid.prof || exit; done
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_t first;

// CHECK: #0 serve
static void *serve(void *unused) {
  pthread_join(first, NULL);
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  return read(STDIN_FILENO, &unused, 1) ? unused : NULL;
}

int main(void) {
  closefrom(STDERR_FILENO + 1);
  if (daemon(0, 1))
    abort();
  if (fork())
    _exit(0);
  if (dup(STDIN_FILENO) != STDERR_FILENO + 1) // The channel has none of the program's numbers.
    abort();
  closefrom(STDERR_FILENO + 1);
  pthread_t server;
  first = pthread_self();
  pthread_create(&server, NULL, serve, NULL);
  pthread_exit(NULL); // The process ends with its last thread, which ours must not be.
}
