// What a client is told, and what it can ask. This one is in the same file as its program.
// RUN: %clang_ctx -O1 -g -pthread -fsanitize-ctx-events=calls %s -o %t && %run %t | FileCheck %s --match-full-lines
#include <ctxsan/client.h>
#include <ctxsan/ctxsan.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

static volatile int cell;
static ctxsan_context stores[4];
static unsigned store_count, depth;

static void print_path(const char *what, ctxsan_context context) {
  struct ctxsan_location frames[8];
  size_t count = ctxsan_path(context, frames, 8);
  printf("%s", what);
  for (size_t i = 0; i < count; i++)
    printf(" %s:%u", frames[i].function, frames[i].line);
  puts("");
}

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  if (store->address != (uintptr_t)&cell)
    return;
  int *seen = CTXSAN_SHADOW(self, int, 4, store->address);
  struct ctxsan_object_info object = ctxsan_describe_object(ctxsan_object_at(store->address + 3).object);
  printf("thread %u, depth %u: %s %d -> %d, seen %d\n", self->thread, depth, object.name,
         *(const int *)store->old, *(const int *)store->value, (*seen)++);
  print_path("  at", stores[store_count++] = store->context);
}

static void on_allocate(struct ctxsan_self *self, const struct ctxsan_allocation *block) {
  if (block->size == 1234)
    print_path(++*CTXSAN_SHADOW(self, int, 4, block->address) == 1 ? "fresh" : "stale", block->context);
}

static void on_free(struct ctxsan_self *self, const struct ctxsan_allocation *block) {
  if (block->size == 1234 && !self->thread)
    print_path("freed", block->context);
}

static void on_call(struct ctxsan_self *self, ctxsan_context function) { depth += self && function; }
static void on_return(struct ctxsan_self *self, ctxsan_context function) { depth -= self && function; }
static void on_resume(struct ctxsan_self *self) { printf("resume %u\n", self->thread); }
static void on_thread_begin(struct ctxsan_self *self) { printf("begin %u\n", self->thread); }
static void on_thread_end(struct ctxsan_self *self) { printf("end %u\n", self->thread); }

static bool count_copies(ctxsan_context context, void *count) {
  *(int *)count += ctxsan_site_of(context).id == ctxsan_site_of(stores[0]).id;
  return true;
}

static void on_end(void) {
  print_path("common", ctxsan_common_ancestor(stores[0], stores[1]));
  print_path("caller", ctxsan_caller(stores[0]));
  int copies = 0;
  ctxsan_each_context(count_copies, &copies);
  printf("same line %d %d, copies %d, depth %u, sample=%s\n", ctxsan_same_line(stores[0], stores[2]),
         ctxsan_same_line(stores[0], stores[3]), copies, depth, ctxsan_option("sample"));
  fflush(stdout);
}

static const struct ctxsan_metric metrics[] = {{.name = "none"}, {0}};
static struct ctxsan_client client = {.abi = CTXSAN_CLIENT_ABI, .flags = CTXSAN_NEEDS_OBJECTS, .name = "events", .metrics = metrics, .shadow_size = sizeof(int), .shadow_unit = 4, .on_exit = on_end, .on_thread_begin = on_thread_begin, .on_thread_end = on_thread_end, .on_resume = on_resume, .on_store = on_store, .on_allocate = on_allocate, .on_free = on_free, .on_call = on_call, .on_return = on_return};
CTXSAN_REGISTER(client);

// CHECK: begin 0
static inline void inlined(int value) { cell = value; }
NOINLINE static void put(int value) { inlined(value); }

NOINLINE static void twice(void) {
  // CHECK-NEXT: thread 0, depth 3: cell 0 -> 1, seen 0
  // CHECK-NEXT:   at inlined:[[#INLINED:]] put:[[#PUT:]] twice:[[#FIRST:@LINE+1]] main:[[#MAIN:]]
  put(1);
  // CHECK-NEXT: thread 0, depth 3: cell 1 -> 2, seen 1
  // CHECK-NEXT:   at inlined:[[#INLINED]] put:[[#PUT]] twice:[[#@LINE+1]] main:[[#MAIN]]
  put(2);
  __asm__ volatile("");
}

static void *worker(void *unused) {
  put(3);
  return unused;
}

int main(void) {
  twice();
  for (int i = 0; i < 2; i++) {
    // CHECK-NEXT: fresh main:[[#@LINE+4]]
    // CHECK-NEXT: freed main:[[#@LINE+4]]
    // CHECK-NEXT: fresh main:[[#@LINE+2]]
    // CHECK-NEXT: freed main:[[#@LINE+2]]
    void *volatile block = malloc(1234);
    free(block);
  }
  // CHECK-NEXT: begin 1
  // CHECK-NEXT: thread 1, depth 3: cell 2 -> 3, seen 2
  // CHECK-NEXT:   at inlined:[[#INLINED]] put:[[#PUT]] worker:{{[0-9]+}} main:[[#@LINE+2]]
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
  ctxsan_stop();
  cell = 4;
  ctxsan_start();
  // CHECK-NEXT: resume 0
  // CHECK-NEXT: thread 0, depth 1: cell 4 -> 5, seen 0
  // CHECK-NEXT:   at main:[[#@LINE+1]]
  cell = 5;
}
// CHECK-NEXT: end 1
// CHECK-NEXT: end 0
// CHECK-NEXT: common twice:[[#FIRST-3]] main:[[#MAIN]]
// CHECK-NEXT: caller twice:[[#FIRST]] main:[[#MAIN]]
// CHECK-NEXT: same line 1 0, copies 3, depth 0, sample=1
