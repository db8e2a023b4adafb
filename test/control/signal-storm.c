// A fast timer interrupts prologues, tail calls, callbacks, malloc and the runtime's hooks.
// No count is lost, no path is disturbed, and none of the runtime's frames shows.
// UNSUPPORTED: qemu
// RUN: for flags in -O0 -O2; do %clang_ctx $flags %s -o watched && %run ./watched >counts && \
// RUN:   %dead_stores --in put | grep -v handler | %check && %dead_stores --in handler --by=function | cat counts - | %check --check-prefix=SUM && \
// RUN:   %dead_stores --in handler >paths && not grep -E 'ctx|_(load|store)_I|handler < [^|]*handler' paths && \
// RUN:   not grep -vE '^total|^losses|^end|< main(@loop)? \| .*< main(@loop)?$' paths || exit; done
#include "../harness/cell.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

static volatile long signals, own;

NOINLINE static void finish(void) { (void)own; }

// SUM: [[#BYTES:]]
// SUM: {{.*}}wasted=[[#BYTES]] handler{{.*}}
static void handler(int number) {
  signals++;
  own = 1, own = 2;
  finish();
}

static int compare(const void *a, const void *b) {
  put(), get();
  return 0;
}

NOINLINE static void last(void) { put(); }
NOINLINE static void middle(void) { last(); }
static void (*volatile pointer)(void) = middle;

NOINLINE static void round_trip(void) {
  void *volatile block = malloc(100);
  free(block);
  pointer();
  int pair[2] = {0};
  qsort(pair, 2, sizeof *pair, compare);
}

int main(void) {
  signal(SIGALRM, handler);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  errno = EDOM;
  // CHECK: losses: none
  // CHECK-NEXT: wasted=8000000 put < compare < {{.*qsort.*}} < round_trip < main@loop | put < last < middle < round_trip < main@loop
  // CHECK-NEXT: end
  for (int i = 0; i < 1000000; i++)
    round_trip(); // @loop
  signal(SIGALRM, SIG_IGN);
  assert(errno == EDOM && signals > 100);
  printf("%ld\n", 8 * signals);
}
