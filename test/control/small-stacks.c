// The runtime needs little of a stack that the program supplies, even the first time by each path.
// RUN: for level in -O0 -O2; do %build_both $level -Wl,-z,now %s && for bytes in 16 32 64; do \
// RUN:   ./native >native.out && %run_with(vector_bytes=$bytes) ./watched >watched.out && \
// RUN:   paste native.out watched.out | awk '{ print } $4 > $2 + 2048 { bad = 1 } END { exit bad || NR != 6 }' && \
// RUN:   %dead_stores --in waste | %check || exit; done; done
// CHECK:      losses: none
// CHECK-DAG:  wasted=8 waste < calls < {{.*}}main{{.*}}
// CHECK-DAG:  wasted=16 waste < compare < {{.*}}callback < {{.*}}main{{.*}}
// CHECK-DAG:  wasted=24 waste < handler < {{.*}}main{{.*}}
#include "../harness/cell.h"

#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { SIZE = 1 << 16,
       PAINT = 0xA5 };
static _Alignas(64) unsigned char stack[SIZE];

static void print_use(const char *name) {
  size_t untouched = 0;
  while (stack[untouched] == PAINT)
    untouched++;
  printf("%s %zu\n", name, SIZE - untouched);
}

static void calls(void) { waste(1); }

static int compare(const void *a, const void *b) { return waste(2), 0; }

static void callback(void) { assert(lfind("", "", &(size_t){1}, 1, compare)); }

static void vectors(void) {
  typedef double wide __attribute__((vector_size(64)));
  static volatile wide values;
  for (int i = 0; i < 3; i++)
    values = values + 1000.0 / (1 + 999 * i);
}

static void blocks(void) {
  char *volatile block = calloc(1, 64 << 20);
  memset(block, 1, 9000);
  memcpy(block + (32 << 20), block, 9000);
  free(block);
}

static void library(void) {
  static ENTRY *volatile found;
  hcreate(8);
  found = hsearch((ENTRY){strdup("key"), stack}, ENTER);
  assert(strlen(found->key) == 3);
}

static void handler(int number) { waste(3); }

static void in_fiber(const char *name, void (*routine)(void)) {
  static ucontext_t fiber, outside;
  memset(stack, PAINT, SIZE);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
  fiber.uc_link = &outside;
  makecontext(&fiber, routine, 0);
  swapcontext(&outside, &fiber);
  print_use(name);
}

int main(void) {
  in_fiber("calls", calls);
  in_fiber("callback", callback);
  in_fiber("vectors", vectors);
  in_fiber("blocks", blocks);
  in_fiber("library", library);
  memset(stack, PAINT, SIZE);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIZE}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR1);
  print_use("handler");
}
