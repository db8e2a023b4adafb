// Every action works on a server that is blocked in a system call, and none disturbs it.
// RUN: %use_server && %clang_ctx -O1 %s -o dynamic && %clang_ctx -O1 -static %s -o static
// RUN: total() { %rows $(ctxsan control $pid dump) dead-store --in work | tail -n +3 | head -1 | cut -d' ' -f1; }
// RUN: for program in dynamic static; do begin control=1:start=0 ./$program && \
// RUN:   ask w && total && ctxsan control $pid start && ask w && total && ask w && total && \
// RUN:   ctxsan control $pid reset && total && ask w && total && \
// RUN:   ctxsan control $pid stop && ask w && total && ctxsan control $pid backtrace && \
// RUN:   ask s && finish || exit; done >log
// RUN: head -9 log | %check && tail -9 log | %check
//
// Nothing before the start. Then 2 dead stores, and 3 more with the one that is left over.
// CHECK:      end
// CHECK-NEXT: wasted=16
// CHECK-NEXT: wasted=40
// An idle process keeps its history over a reset, and its counts over a stop.
// CHECK-NEXT: end
// CHECK-NEXT: wasted=24
// CHECK-NEXT: wasted=24
// CHECK-NEXT: thread 0 (tid {{[0-9]+}})

// A reset also zeroes the rows of clients; a dump has its label; and dumps overwrite nothing.
// RUN: begin control=1:analyses=footprint ./dynamic && ask w
// RUN: ctxsan report $(ctxsan control $pid dump --label='first one') | grep "up to dump 'first one'"
// RUN: ctxsan control $pid reset && ctxsan control $pid dump | grep -x $PWD/$pid.2.prof
// RUN: %rows $pid.1.prof footprint --in work | grep '^footprint=8 '
// RUN: %rows $pid.2.prof footprint --in work | not grep '^footprint='
// Since the reset parts them, their sum means something.
// RUN: finish && ctxsan merge -o sum $pid.1.prof $pid.prof
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

volatile long cell;

__attribute__((noinline)) void work(void) {
#pragma nounroll
  for (int i = 0; i < 3; i++)
    cell = i;
}

// No handler restarts poll, so any interruption would end the server early.
__attribute__((noinline)) int next_request(void) {
  char line[2];
  struct pollfd input = {STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, -1) != 1)
    _exit(3);
  return read(STDIN_FILENO, line, sizeof line) > 0 ? *line : 0;
}
// CHECK-NEXT: #0 next_request {{.*}}idle.c:{{[0-9]+}} {{.*}}

// A signal for the process waits for the program's only thread, and would kill any other.
static int keeps_its_signal(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, NULL);
  return !kill(getpid(), SIGUSR1) && sigwaitinfo(&set, NULL) == SIGUSR1;
}

int main(void) {
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  // CHECK-NEXT: #1 main {{.*}}idle.c:[[#@LINE+1]]
  for (int request; (request = next_request());) {
    if (request == 'w')
      work();
    dprintf(STDOUT_FILENO, request != 's' || keeps_its_signal() ? "ok\n" : "lost\n");
  }
}
