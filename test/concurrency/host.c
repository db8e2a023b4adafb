// A host with no hooks orders the calls into a library with its own lock, as Python does.
// RUN: %clang_ctx -O1 -shared -fPIC -DLIBRARY %s -o library.so && %clang -O1 %s -o host
// RUN: %cases ./host
#ifdef LIBRARY
long cell;
void bump(void) { cell = 1; } // @bump
#else
#include "Inputs/cases.h"

#include <dlfcn.h>

static void (*bump)(void);

static void load_library(void) { REQUIRE(bump = dlsym(dlopen("./library.so", RTLD_NOW), "bump")); }

static void bump_locked(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  bump();
  pthread_mutex_unlock(&lock);
}

CASE(locked) {
  load_library();
  one_then_other(bump_locked, bump_locked);
  bump();
}

// race(unlocked): races=1 @bump | @bump
CASE(unlocked) {
  load_library();
  one_then_other(bump, bump);
}
#endif
