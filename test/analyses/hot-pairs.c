// In a long run, a hot load's partner is sampled. Each context's total stays exact, and so do the
// pairs of one that is not hot.
// DEFINE: %{check} = %python %S/Inputs/hot_pairs.py %s %t.prof
// RUN: %clang_ctx -O1 -pthread %s -o %t
// RUN: %run %t 7000000 && %{check} 7000000 sampled
// RUN: %run_with(exact_pairs=1) %t 7000000 && %{check} 7000000 exact
// RUN: %run %t 100000 && %{check} 100000 exact
// RUN: %run_with(analyses=objects) %t 15000000 && %{check} 15000000 sampled

// The same on a thread that has ended, and whose record another has taken.
// RUN: %run %t 7000000 thread && %{check} 7000000 sampled

// A sum says so if any part was sampled. A forked child owes nothing to its parent's samples.
// RUN: %run_with(output=%t.short.prof) %t 0 && ctxsan merge -o %t.sum.prof %t.short.prof %t.prof
// RUN: ctxsan report %t.sum.prof | FileCheck %s
// CHECK: exact_pairs=1
// RUN: %run_with(output=%t.%%p.prof) %t 7000000 fork >%t.child
// RUN: %rows %t.$(cat %t.child).prof redundant-load | FileCheck %s --check-prefix=CHILD
// CHILD: total bytes=0 wasted=0
#include "Inputs/access.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef uint32_t unaligned __attribute__((aligned(1)));
typedef double pair __attribute__((vector_size(16)));
_Alignas(16) char bytes[32];

NOINLINE void hot(void) {
  LOAD(uint64_t, bytes); // @hot
  LOAD(unaligned, bytes + 9); // @unaligned
  LOAD(pair, bytes + 16); // @vector
}

void *work(void *rounds) {
#pragma nounroll
  for (long i = 0; i < (long)rounds; i++) {
    if (i % 4 == 0)
      LOAD(uint64_t, bytes); // @quarter
    if (i % 4 == 2)
      LOAD(pair, bytes + 16); // @between
    if (i % 10000 == 1)
      LOAD(uint64_t, bytes); // @rare
    LOAD(uint16_t, bytes + 10); // @middle
    hot();
  }
  return NULL;
}

static void on_thread(void *rounds) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, work, rounds) || pthread_join(thread, NULL))
    abort();
}

int main(int count, char **arguments) {
  void *rounds = (void *)strtol(arguments[1], NULL, 10);
  if (count > 2 && !strcmp(arguments[2], "thread")) {
    on_thread(rounds);
    on_thread(NULL);
    return 0;
  }
  work(rounds);
  pid_t child = count > 2 ? fork() : 0;
  if (child && waitpid(child, NULL, 0) == child)
    printf("%d\n", child);
}
