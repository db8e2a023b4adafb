// A child that shares its parent's memory writes nothing, and the parent's counts go on.
// RUN: %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do rm -f *.prof; ./$program 2>report && \
// RUN:   %wasted *.prof | FileCheck %s && grep '^CtxSan report' report | count 1 || exit; done
// CHECK:      ended=exit stores=11{{$}}
// CHECK-NEXT: end
#include "Inputs/waste.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int reap(void) {
  int status;
  assert(wait(&status) > 0);
  return status;
}

int main(void) {
  waste(1);
  if (!vfork())
    _exit(3);
  assert(WEXITSTATUS(reap()) == 3);
  if (!vfork())
    execlp("true", "true", NULL);
  assert(reap() == 0);
  if (!vfork())
    kill(getpid(), SIGTERM);
  assert(WTERMSIG(reap()) == SIGTERM);

  char *arguments[] = {"false", NULL};
  assert(!posix_spawnp(NULL, "false", NULL, NULL, arguments, NULL) && WEXITSTATUS(reap()) == 1);
  assert(posix_spawn(NULL, "/missing", NULL, NULL, arguments, NULL) == ENOENT);
  assert(WEXITSTATUS(system("exit 4")) == 4);
  assert(WEXITSTATUS(pclose(popen("exit 5", "r"))) == 5);
  waste(10);
}
