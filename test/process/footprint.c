// The runtime leaves the program no descriptor, child, signal, errno or dlerror to notice,
// even after a dump that has run the symbolizer.
// RUN: %clang -O1 -g -c %s -DPLAIN -o plain.o
// RUN: %clang_ctx -O1 %s plain.o -o program
// RUN: env CTXSAN_OPTIONS=output=p.prof:top=0 ./program
// RUN: %wasted *.prof | FileCheck %s
// CHECK:      p.1.prof: ended=dump label=first stores=1{{$}}
// CHECK-NEXT: p.2.prof: ended=dump stores=11{{$}}
// CHECK-NEXT: p.prof: ended=exit stores=111{{$}}
// RUN: %rows p.1.prof dead-store --in waste | FileCheck %s --check-prefix=LINE
#ifdef PLAIN
void call_back(void (*function)(int)) {
  // LINE: waste:{{[0-9]+}} < call_back:[[#@LINE+1]] < main
  function(1);
  __asm__ volatile("");
}
#else
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <ctxsan/ctxsan.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void call_back(void (*function)(int));

static void on_child(int number) { abort(); }

int main(void) {
  assert(errno == 0);
  closefrom(3);
  assert(!dlopen("/missing.so", RTLD_NOW));
  signal(SIGCHLD, on_child);
  call_back(waste);

  errno = EDOM;
  ctxsan_dump("first");
  assert(errno == EDOM);
  assert(dlerror());
  assert(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
  for (int fd = 3; fd < 1024; fd++)
    assert(fcntl(fd, F_GETFD) == -1);

  waste(10);
  ctxsan_dump(NULL);
  waste(100);
}
#endif
