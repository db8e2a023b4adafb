// What a client is told of loops, and the scope of its own pairs.
// RUN: %clang_ctx -O1 -pthread -fsanitize-ctx-events=loops %s -o %t
// RUN: %run_with(analyses=calls,scope) %t | %check
// RUN: %python %S/../analyses/Inputs/expect.py %s %t.prof --labelled --scopes
#include <ctxsan/client.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>

static volatile int cell, two = 2;
static jmp_buf landing;

static void on_loop(struct ctxsan_self *self, const struct ctxsan_loop_event *loop) {
  static const char *const steps[] = {"enter", "iterate", "leave"};
  struct ctxsan_location where;
  ctxsan_path(loop->context, &where, 1);
  printf("%u: %s %s:%u at %u\n", self->thread, steps[loop->step], where.function, where.line,
         loop->depth);
}

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  static ctxsan_moment last;
  if (store->address != (uintptr_t)&cell)
    return;
  if (last)
    ++*ctxsan_pair(self, store->context, last);
  last = ctxsan_now(self, store->context);
}

static const struct ctxsan_metric metrics[] = {{.name = "wasted"}, {0}};
static struct ctxsan_client client = {.abi = CTXSAN_CLIENT_ABI, .name = "pairs", .metrics = metrics, .on_store = on_store, .on_loop = on_loop};
CTXSAN_REGISTER(client);

static void *other(void *unused) {
  cell = 0; // @other
  return unused;
}

__attribute__((noinline)) static void inner(int round) {
  for (int i = 0; i < two; i++) { // @inner
    cell = i;                     // @store
    if (round && i + 1 < two) {
      pthread_t thread;
      pthread_create(&thread, NULL, other, NULL);
      pthread_join(thread, NULL);
    }
    if (round + i == two)
      longjmp(landing, 1);
  }
}

int main(void) {
  if (!setjmp(landing))
    for (int round = 0; round < two; round++) // @outer
      inner(round);
}

// CHECK:      0: enter main:[[#OUTER:@LINE-4]] at 1
// CHECK-NEXT: 0: iterate main:[[#OUTER]] at 1
// CHECK-NEXT: 0: enter inner:[[#INNER:@LINE-20]] at 2
// CHECK-NEXT: 0: iterate inner:[[#INNER]] at 2
// CHECK-NEXT: 0: iterate inner:[[#INNER]] at 2
// CHECK-NEXT: 0: leave inner:[[#INNER]] at 2
// CHECK-NEXT: 0: iterate main:[[#OUTER]] at 1
// CHECK-NEXT: 0: enter inner:[[#INNER]] at 2
// CHECK-NEXT: 0: iterate inner:[[#INNER]] at 2
// CHECK-NEXT: 0: iterate inner:[[#INNER]] at 2
// CHECK-NEXT: 0: leave inner:[[#INNER]] at 2
// CHECK-NEXT: 0: leave main:[[#OUTER]] at 1
// CHECK-NOT:  {{.+}}

// pairs: wasted=1 inner@store | inner@store across inner@inner
// pairs: wasted=1 inner@store | inner@store across main@outer
// pairs: wasted=1 other@other | inner@store
// pairs: wasted=1 inner@store | other@other
