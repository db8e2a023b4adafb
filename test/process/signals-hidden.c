// The program sees the dispositions and the alternate stack that it would see natively.
// RUN: %clang -O1 -w %s -o native && %clang_ctx -O1 -w %s -o dynamic
// RUN: %clang_ctx -O1 -w %s -o static -static
// RUN: trap '' HUP; ./native > expected
// RUN: %run ./dynamic | diff expected - && %run ./static | diff expected -
// RUN: FileCheck %s < expected
// CHECK: inherited: ignored
// CHECK: after one shot: default
// CHECK: survived
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char own_stack[1 << 16];

static void handler(int number) {}

static const char *name(sighandler_t action) {
  return action == SIG_DFL   ? "default"
         : action == SIG_IGN ? "ignored"
         : action == handler ? "handler"
                             : "other";
}

static void show(const char *when, int number) {
  struct sigaction action;
  sigaction(number, NULL, &action);
  printf("%s: %s flags=%x masks=%d\n", when, name(action.sa_handler), action.sa_flags,
         sigismember(&action.sa_mask, SIGUSR1));
}

static void *show_stack(void *unused) {
  stack_t stack;
  sigaltstack(NULL, &stack);
  printf("stack: own=%d null=%d size=%zu flags=%d\n", stack.ss_sp == own_stack, !stack.ss_sp,
         stack.ss_size, stack.ss_flags);
  return NULL;
}

int main(void) {
  show("inherited", SIGHUP);
  show("at first", SIGSEGV);
  errno = EDOM;
  puts(name(signal(SIGTERM, handler)));
  puts(name(signal(SIGTERM, SIG_DFL)));
  puts(name(sigset(SIGTERM, SIG_DFL)));
  printf("errno kept: %d\n", errno == EDOM);
  show("reset", SIGTERM);

  struct sigaction both = {.sa_handler = SIG_DFL, .sa_flags = SA_NODEFER};
  sigaddset(&both.sa_mask, SIGUSR1);
  sigaction(SIGBUS, &both, &both);
  show("with flags", SIGBUS);

  puts(name(sysv_signal(SIGTERM, handler)));
  show("before one shot", SIGTERM);
  raise(SIGTERM);
  show("after one shot", SIGTERM);

  if (!vfork()) {
    signal(SIGSEGV, SIG_DFL);
    _exit(0);
  }
  wait(NULL);
  show("after vfork", SIGSEGV);
  printf("invalid: %d\n", sigaction(-1, NULL, &both));

  show_stack(NULL);
  sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL);
  show_stack(NULL);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  show_stack(NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, show_stack, NULL);
  pthread_join(thread, NULL);

  raise(SIGHUP);
  puts("survived");
}
