// A bad geometry stops the program, whichever analyses run.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: { not %run_with(analyses=cache:cache=32K/7:cache_line=64) %t; not %run_with(cache=32K) %t; \
// RUN:   not %run_with(analyses=reuse:cache_line=48) %t; } 2>&1 | FileCheck %s --check-prefix=BAD
// BAD:      cache=32K/7: the size of L1 must be a multiple of its 7 ways times the line's 64 bytes
// BAD:      cache=32K: each level must be SIZE/WAYS
// BAD:      cache_line=48: a line must be a power of two

// A forked child has its parent's lines, and is not charged for them.
// RUN: env CTXSAN_OPTIONS=analyses=cache:cache=3K/4:cache_line=64:top=0:output=%%p.prof %t > child
// RUN: mv "$(cat child).prof" %t.prof
// RUN: %sums cache 'reads|l1_(misses|unused_bytes)' | FileCheck %s --check-prefix=CHILD
// CHILD-NOT: before
// CHILD:     after: reads=2 l1_misses=1 l1_unused_bytes=56
// CHILD-NOT: before

// Profiles add up only if they simulated one machine, however it was spelt.
// RUN: mv %t.prof first.prof
// RUN: %run_with(analyses=cache:cache=3072/4:cache_line=64) %t && ctxsan report first.prof %t.prof
// RUN: %run_with(analyses=cache:cache=6K/4:cache_line=64) %t
// RUN: not ctxsan report first.prof %t.prof 2>&1 | FileCheck %s --check-prefix=MIXED
// MIXED: cache=6K/4, and first.prof has cache=3K/4

// The default is this machine's.
// RUN: %run_with(analyses=cache) %t && ctxsan report %t.prof | FileCheck %s --check-prefix=OWN
// OWN: cache by level (cache={{[0-9]+K/[0-9]+.*}}:cache_line={{[0-9]+}}:prefetch=0)
#include "Inputs/lines.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

LINES(data, 2);

KEPT void before(void) { data[0][0]; }
KEPT void after(void) { data[0][0], data[1][0]; }

int main(void) {
  before();
  pid_t child = fork();
  if (child)
    printf("%d\n", waitpid(child, NULL, 0));
  else
    after();
}
