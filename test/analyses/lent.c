// Whatever a library can reach is taken as read whenever it may run, and nothing else is.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: for level in 0 2; do %clang_ctx -O$level %s %t.so -o %t && %run %t && %expect --labelled || exit; done
// RUN: %clang_ctx -O2 -fsanitize-ctx-analyses=dead-store %s %t.so -o %t && %run %t && %expect --labelled
// A library with no unwind tables hides its frames, and not its variables.
// RUN: %clang -O1 -DLIBRARY -fno-asynchronous-unwind-tables -fno-unwind-tables -shared -fPIC %s -o %t.so
// RUN: %run %t && %expect --labelled
#include <stdarg.h>
#include <stdlib.h>

struct pair {
  long *first, *second;
};

#ifdef LIBRARY
extern long by_name;
long own_global;
void keep(const void *pointer) {}
void keep_pair(struct pair pair) {}
void keep_list(int count, va_list list) {}
long run(void) { return by_name; }
long *make(void) { return malloc(sizeof(long)); }
void ask(long *(*answer)(void)) { (void)*(volatile long *)answer(); }
void ask_through(void (*answer)(long **)) {
  long *volatile cells[64];
  answer((long **)&cells[32]);
}
#else
#include "Inputs/access.h"
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void keep(const void *), keep_pair(struct pair), keep_list(int, va_list), ask(long *(*)(void)), ask_through(void (*)(long **));
long run(void), *make(void);
extern long own_global;
long by_name, not_exported;

// The first store is dead unless the library may read it.
#define AROUND(cell, statement) (STORE(long, cell, 1), FENCED(statement), STORE(long, cell, 2), LOAD(long, cell))
#define READ_LATER(cell) AROUND(cell, run())

static long *fresh(void) { return OPAQUE((long *)malloc(sizeof(long))); }

static void kept(void) {
  long *cell = fresh(), local, *chain = fresh(), *last = chain;
  static long global;
  static _Thread_local long per_thread, other_per_thread;
  keep(cell), keep(&local), keep(&global), keep(&per_thread);
  READ_LATER(cell), READ_LATER(&local), READ_LATER(&global), READ_LATER(&per_thread);
  READ_LATER(&other_per_thread); // @thread
  // dead-store: wasted=8 kept@thread | kept@thread
  AROUND(cell, (void)getpid()), AROUND(cell, (void)OPAQUE(rand())); // @modelled
  // dead-store: wasted=16 kept@modelled | kept@modelled

  for (int i = 0; i < 100000; i++) {
    long *link = fresh();
    STORE(long *, link, chain);
    chain = link;
  }
  keep(chain);
  READ_LATER(last);

  struct pair pair = {fresh(), fresh()};
  keep_pair(pair);
  READ_LATER(pair.first), READ_LATER(pair.second);
}

static void pointed_to_later(void) {
  char *holder = OPAQUE((char *)calloc(1, 2048));
  long *stored = fresh(), *copied = fresh(), *tagged = fresh(), *withdrawn = fresh(), *astride = fresh();
  keep(holder);
  STORE(long *, holder, stored);
  FENCED(memcpy(holder + 11, &copied, OPAQUE(sizeof copied)));
  FENCED(memcpy(holder + 1021 - (uintptr_t)holder % 512, &astride, OPAQUE(sizeof astride)));
  STORE(uintptr_t, holder + 24, (uintptr_t)tagged | 0xFFFCul << 48 | 3);
  STORE(long *, holder + 32, withdrawn), LOAD(long, holder + 32), STORE(long *, holder + 32, NULL);
  READ_LATER(stored), READ_LATER(copied), READ_LATER(tagged), READ_LATER(astride);
  READ_LATER(withdrawn); // @withdrawn
  // dead-store: wasted=8 pointed_to_later@withdrawn | pointed_to_later@withdrawn
}

static long *answered;
static long *answer(void) { return answered = fresh(); }
static void answer_through(long **to) { *to = answered = fresh(); }

static void the_librarys_own(void) {
  long *made = make();
  READ_LATER(made), READ_LATER(&own_global), READ_LATER(&by_name);
  READ_LATER(&not_exported); // @unexported
  // dead-store: wasted=8 the_librarys_own@unexported | the_librarys_own@unexported
  AROUND(made, (void)0); // @between
  // dead-store: wasted=8 the_librarys_own@between | the_librarys_own@between
  ask(answer);
  READ_LATER(answered);
  ask_through(answer_through);
  READ_LATER(answered);
}

NOINLINE static void forward(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  keep_list(count, copy);
  va_end(copy);
  va_end(list);
}

// Each of these pointers is put in memory by a store that has no hook.
static void stored_unseen(void) {
  static long target, of_constant;
  static long *initialized = &target;
  long *const constants[] = {&of_constant, &of_constant, &of_constant};
  keep(&initialized), keep(constants);
  READ_LATER(&target), READ_LATER(&of_constant);

  for (size_t size = 64; size <= 1 << 20; size *= 128) {
    long *moved = fresh(), **block = OPAQUE((long **)malloc(8));
    STORE(long *, block, moved);
    keep(OPAQUE((long **)realloc(block, size)));
    READ_LATER(moved);
  }

  void *aligned;
  if (posix_memalign(&aligned, 64, 64))
    abort();
  keep(&aligned);
  READ_LATER(aligned);

  long *in_register = fresh(), *on_stack = fresh();
  forward(0, in_register, 1, 2, 3, 4, 5, 6, 7, 8, on_stack);
  READ_LATER(in_register), READ_LATER(on_stack);
}

static void lifetimes(void) {
  long *cell = fresh(), **holder = OPAQUE((long **)malloc(64));
  STORE(long *, holder + 4, cell), LOAD(long, holder + 4);
  free(holder);
  keep(OPAQUE((long **)malloc(64))); // It may hold that pointer still, but not as a value of its own.
  READ_LATER(cell); // @stale
  // dead-store: wasted=8 lifetimes@stale | lifetimes@stale
  keep(cell);
  FENCED(free(cell));
  cell = fresh();
  READ_LATER(cell); // @again
  // dead-store: wasted=8 lifetimes@again | lifetimes@again

  long *hidden = fresh(), **page = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  STORE(long *, page, hidden);
  mprotect(page, 1 << 16, PROT_NONE);
  keep(page);
  mprotect(page, 1 << 16, PROT_READ | PROT_WRITE);
  READ_LATER(hidden);
  STORE(long *, page, hidden);
  munmap(page, 1 << 16);
  run();
}

static void kept_by_its_end(void) {
  static long first[4], second[4];
  long one[4], other[4];
  (void)OPAQUE(&second[0]), (void)OPAQUE(&first[0]);
  keep(first + 4), keep(one + 4), keep(other + 4);
  READ_LATER(first), READ_LATER(one), READ_LATER(other);
}

static void kept_by_libc(void) {
  pthread_key_t key;
  long *specific = fresh();
  pthread_key_create(&key, NULL);
  pthread_setspecific(key, specific);
  READ_LATER(specific);

  static char state[64], setting[] = "LENT=00000000";
  initstate(1, state, sizeof state);
  AROUND(state + 8, (void)OPAQUE(random()));
  putenv(setting);
  STORE(char, setting + 5, '1'), FENCED(run()), STORE(char, setting + 5, '2');

  FILE *stream = fopen("/dev/null", "w");
  for (int i = 0; i < 3; i++) {
    fputs("a", stream), putc_unlocked('b', stream);
    char *cursor = stream->_IO_write_base;
    FENCED(run());
    stream->_IO_write_ptr = cursor; // As if the library had flushed it.
  }
}

int main(void) {
  kept(), pointed_to_later(), the_librarys_own(), stored_unseen(), lifetimes(), kept_by_its_end(), kept_by_libc();
}
#endif
