// Another process may read shared memory once it has been signalled, so a store is dead there only
// if nothing that could signal comes before the next.
// RUN: %clang_ctx -O1 %s -o %t && %run %t
// RUN: %rows %t.prof dead-store --in put | FileCheck %s
// CHECK: losses: none
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void put(long *to, long value) { *to = value; }

static long *map(int flags) {
  return mmap(0, sizeof(long), PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0);
}

int main(void) {
  long *shared = map(MAP_SHARED), *own = map(MAP_PRIVATE);
  int ready[2], status;
  if (pipe(ready))
    return 1;
  if (!fork())
    _exit(read(ready[0], &status, 1) == 1 ? (int)*shared : 0);
  put(own, 1);
  put(shared, 7);
  if (write(ready[1], "", 1) != 1 || wait(&status) < 0)
    return 1;
  put(own, 2);    // CHECK-DAG: wasted=8 put:{{[0-9]+}} < main:[[#@LINE]] | put:{{[0-9]+}} < main:[[#@LINE-4]]
  put(shared, 8); // The child read the 7.
  put(shared, 9); // CHECK-DAG: wasted=8 put:{{[0-9]+}} < main:[[#@LINE]] | put:{{[0-9]+}} < main:[[#@LINE-1]]
  return WEXITSTATUS(status) != 7;
}
// RUN: %rows %t.prof dead-store | FileCheck %s --check-prefix=TOTAL
// TOTAL: total bytes={{[0-9]+}} wasted=16 unread=0
