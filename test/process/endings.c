// However a process ends, it leaves one exact profile and one report, and keeps its status.
// RUN: %clang_ctx -O1 %s -o dynamic
// RUN: %clang_ctx -O1 %s -o static -static
// RUN: for program in dynamic static; do \
// RUN:   for way in return exit _exit _Exit quick_exit pthread_exit abort assert null overflow \
// RUN:       thread-overflow tiny-stack bus divide illegal trap interrupt terminate hangup quit; do \
// RUN:     rm -f *.prof; \
// RUN:     echo $way $(%status ./$program $way 2>report) $(%wasted *.prof) \
// RUN:       reports=$(grep -c '^CtxSan report' report); \
// RUN:   done | FileCheck %s || exit; \
// RUN: done

// CHECK:      return exited with 7 {{[^ ]*}} ended=exit stores=111 end reports=1
// CHECK-NEXT: exit exited with 7 {{[^ ]*}} ended=exit stores=111 end reports=1
// CHECK-NEXT: _exit exited with 7 {{[^ ]*}} ended=_exit stores=1 end reports=1
// CHECK-NEXT: _Exit exited with 7 {{[^ ]*}} ended=_exit stores=1 end reports=1
// CHECK-NEXT: quick_exit exited with 7 {{[^ ]*}} ended=quick_exit stores=11 end reports=1
// CHECK-NEXT: pthread_exit exited with 0 {{[^ ]*}} ended=exit stores=1111 end reports=1
// CHECK-NEXT: abort killed by SIGABRT {{[^ ]*}} ended=SIGABRT stores=1 end reports=1
// CHECK-NEXT: assert killed by SIGABRT {{[^ ]*}} ended=SIGABRT stores=1 end reports=1
// CHECK-NEXT: null killed by SIGSEGV {{[^ ]*}} ended=SIGSEGV stores=1 end reports=1
// CHECK-NEXT: overflow killed by SIGSEGV {{[^ ]*}} ended=SIGSEGV stores=1 end reports=1
// CHECK-NEXT: thread-overflow killed by SIGSEGV {{[^ ]*}} ended=SIGSEGV stores=1 end reports=1
// CHECK-NEXT: tiny-stack exited with 7 {{[^ ]*}} ended=exit stores=111 end reports=1
// CHECK-NEXT: bus killed by SIGBUS {{[^ ]*}} ended=SIGBUS stores=1 end reports=1
// CHECK-NEXT: divide killed by SIGFPE {{[^ ]*}} ended=SIGFPE stores=1 end reports=1
// CHECK-NEXT: illegal killed by SIGILL {{[^ ]*}} ended=SIGILL stores=1 end reports=1
// CHECK-NEXT: trap killed by SIGTRAP {{[^ ]*}} ended=SIGTRAP stores=1 end reports=1
// CHECK-NEXT: interrupt killed by SIGINT {{[^ ]*}} ended=SIGINT stores=1 end reports=1
// CHECK-NEXT: terminate killed by SIGTERM {{[^ ]*}} ended=SIGTERM stores=1 end reports=1
// CHECK-NEXT: hangup killed by SIGHUP {{[^ ]*}} ended=SIGHUP stores=1 end reports=1
// CHECK-NEXT: quit killed by SIGQUIT {{[^ ]*}} ended=SIGQUIT stores=1 end reports=1
#define _GNU_SOURCE
#include "Inputs/waste.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile int zero;
static pthread_t main_thread;

static void handler(void) { waste(10); }
__attribute__((destructor)) static void destructor(void) { waste(100); }

static void *overflow(void *argument) {
  volatile char frame[256];
  frame[0] = 0;
  return zero ? argument : (char *)overflow(argument) + frame[0];
}

static void *call_exit(void *unused) { exit(7); }

static void *outlive_main(void *unused) {
  pthread_join(main_thread, NULL);
  waste(1000);
  return NULL;
}

static void on_small_thread(void *(*routine)(void *)) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 16384);
  assert(!pthread_create(&thread, &attributes, routine, NULL));
  pthread_join(thread, NULL);
}

/* The signal is blocked again once the handler returns, and must end the process all the same. */
static void wait_for(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  sigprocmask(SIG_BLOCK, &set, &set);
  kill(getpid(), number);
  sigsuspend(&set);
}

#define WAY(name) if (!strcmp(argv[1], name))

int main(int argc, char **argv) {
  atexit(handler);
  at_quick_exit(handler);
  waste(1);
  WAY("return")
  return 7;
  WAY("exit")
  exit(7);
  WAY("_exit")
  _exit(7);
  WAY("_Exit")
  _Exit(7);
  WAY("quick_exit")
  quick_exit(7);
  WAY("pthread_exit") {
    pthread_t thread;
    main_thread = pthread_self();
    pthread_create(&thread, NULL, outlive_main, NULL);
    pthread_exit(NULL);
  }
  WAY("abort")
  abort();
  WAY("assert")
  assert(zero);
  WAY("null") * (volatile int *)(long)zero = 1;
  WAY("overflow") {
    setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
    overflow(NULL);
  }
  WAY("thread-overflow")
  on_small_thread(overflow);
  WAY("tiny-stack")
  on_small_thread(call_exit);
  WAY("bus")
  return *(char *)mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
  WAY("divide")
  return argc / zero;
  WAY("illegal")
  __builtin_trap();
  WAY("trap")
  __builtin_debugtrap();
  WAY("interrupt")
  raise(SIGINT);
  WAY("terminate")
  wait_for(SIGTERM);
  WAY("hangup")
  kill(getpid(), SIGHUP);
  WAY("quit")
  kill(getpid(), SIGQUIT);
  return 99;
}
