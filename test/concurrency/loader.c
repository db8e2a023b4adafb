// The loader's lock orders a library's constructors and destructors with other threads' dlopen.
// RUN: %clang_ctx -O1 -shared -fPIC -DLIBRARY %s -o first.so && cp first.so second.so
// RUN: %clang_ctx -O1 -rdynamic %s -o ours && %cases ./ours
void enrol(void);
void withdraw(void);

#ifdef LIBRARY
__attribute__((constructor)) static void begin(void) { enrol(); }
__attribute__((destructor)) static void end(void) { withdraw(); }
#else
#include "Inputs/cases.h"

#include <dlfcn.h>

long plugins;
static _Thread_local volatile long sink;
static _Thread_local void *library;
static void (*in_constructor)(void);

KEPT void count(long step) { plugins += step; } // @count
KEPT void load(void) { sink = plugins; }        // @load

void enrol(void) {
  if (in_constructor)
    in_constructor();
  count(1);
}
void withdraw(void) { count(-1); }

static void open_first(void) { REQUIRE(library = dlopen("./first.so", RTLD_NOW)); }
static void open_second(void) { REQUIRE(library = dlopen("./second.so", RTLD_NOW)); }
static void open_and_load(void) { open_first(), load(); }

CASE(opened_again) { one_then_other(open_first, open_and_load); }
CASE(two_constructors) { one_then_other(open_first, open_second); }

// The second dlopen waits for the first, and may well return before it does.
CASE(opened_together) {
  in_constructor = pass;
  pthread_t thread = spawn(open_first);
  await(1);
  open_and_load();
  join(thread);
}

static void open_load_and_close(void) { open_and_load(), dlclose(library); }
static void close_own(void) { dlclose(library); }
CASE(closed_last) {
  open_first();
  one_then_other(open_load_and_close, close_own);
}

// race(not_opened): races=1 @load | @count
CASE(not_opened) { one_then_other(open_first, load); }

static void open_and_count(void) { open_first(), count(1); }
// race(after_opening): races=1 @load | @count
CASE(after_opening) { one_then_other(open_and_count, open_and_load); }
#endif
