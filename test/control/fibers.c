// A fiber's path goes on into the call that first ran it, whichever thread runs it later.
// RUN: for flags in -O0 -O2 '-O2 -fPIC' '-O2 -static'; do \
// RUN:   %build_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
#define CELL_STORAGE
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <pthread.h>
#include <ucontext.h>

enum { STACK = 32 << 10 };
static ucontext_t scheduler, fibers[3];

NOINLINE static void yield(int id) { swapcontext(&fibers[id], &scheduler); }
NOINLINE static void resume(int id) { swapcontext(&scheduler, &fibers[id]); }

NOINLINE static void work(int id) {
  put(); // @before
  yield(id);
  put(); // @after
  get();
  yield(id);
}

static void forever(int id) {
  for (;;)
    work(id);
}

static void once(int id) { put(); }

static void create(int id, void (*body)(int), void *stack) {
  getcontext(&fibers[id]);
  fibers[id].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
  fibers[id].uc_link = &scheduler;
  makecontext(&fibers[id], (void (*)(void))body, 1, id);
}

static void *adopter(void *unused) {
  resume(1);
  put(), put(), get();
  return NULL;
}

// Its fiber's stack lies just above its own.
static _Alignas(4096) char stacks[(1 << 20) + STACK];
static void *neighbour(void *unused) {
  create(2, once, stacks + (1 << 20));
  resume(2);
  put(), get();
  return NULL;
}

int main(void) {
  char on_stack[STACK];
  long before = megabytes("VmHWM");
  // CHECK: losses: none
  // CHECK-NEXT: wasted=400000 put < work@after < forever < resume < main@local | put < work@before < forever < resume < main@local
  create(0, forever, on_stack);
  for (int i = 0; i < 100000; i++)
    resume(0); // @local

  // CHECK-NEXT: wasted=80000 put < main | put < once < resume < main@short
  for (int i = 0; i < 10000; i++) {
    create(2, once, on_stack);
    resume(2); // @short
    put(), get();
  }
  assert(megabytes("VmHWM") - before < 4);

  // CHECK-NEXT: wasted=160 put < adopter < main | put < adopter < main
  // CHECK-NEXT: wasted=160 put < work@after < forever < resume < main@moved | put < work@before < forever < resume < main@moved
  pthread_t thread;
  create(1, forever, malloc(STACK));
  for (int i = 0; i < 20; i++) {
    resume(1); // @moved
    pthread_create(&thread, NULL, adopter, NULL);
    pthread_join(thread, NULL);
  }

  // CHECK-NEXT: wasted=8 put < neighbour < main | put < once < resume < neighbour < main
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stacks, 1 << 20);
  pthread_create(&thread, &attributes, neighbour, NULL);
  pthread_join(thread, NULL);
  // CHECK-NEXT: end
}
