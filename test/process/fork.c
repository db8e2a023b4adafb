// Each process has a profile of its own, even under one name, and nothing is counted twice.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do rm -f *.prof; \
// RUN:   env CTXSAN_OPTIONS=output=one.prof:top=0 ./$program && \
// RUN:   %wasted *.prof | FileCheck %s || exit; done
// CHECK:      one.1.prof: ended=exit stores=10{{$}}
// CHECK-NEXT: one.2.prof: ended=_exit stores=20{{$}}
// CHECK-NEXT: one.3.prof: ended=SIGTERM stores=30{{$}}
// CHECK-NEXT: one.prof: ended=exit stores=3{{$}}
// CHECK-NEXT: end

// RUN: env CTXSAN_OPTIONS=output=%%p.pid:top=0 ./dynamic && ls *.pid | count 4
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  int status, terminal;
  waste(1);
  if (!fork()) {
    waste(10);
    exit(4);
  }
  assert(wait(&status) > 0 && WEXITSTATUS(status) == 4);
  if (!_Fork()) {
    waste(20);
    _exit(5);
  }
  assert(wait(&status) > 0 && WEXITSTATUS(status) == 5);
  pid_t child = forkpty(&terminal, NULL, NULL, NULL);
  if (child <= 0 && (!child || !fork())) { /* A sandbox may have no terminals. */
    waste(30);
    raise(SIGTERM);
  }
  assert(wait(&status) > 0 && WTERMSIG(status) == SIGTERM);
  waste(2);
}
