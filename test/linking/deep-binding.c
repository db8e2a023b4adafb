// A plugin that is opened with RTLD_DEEPBIND or dlmopen shares the executable's runtime, and the
// interceptors see the calls of a deep-bound one, instrumented or not.
// RUN: %clang_ctx -O1 %s -o host
// RUN: %clang_ctx -O1 -DPLUGIN -shared -fPIC %s -o watched.so
// RUN: for way in deep namespace; do rm -f *.prof; ./host ./watched.so $way 2>report && \
// RUN:   ls *.prof | count 1 && mv *.prof %t.prof && %dead_stores | \
// RUN:   FileCheck %s --check-prefixes=CHECK,WATCHED --implicit-check-not=@read || exit; done
// RUN: %clang_ctx -O1 -DPLUGIN -shared -fPIC -nostartfiles %s -o bare.so
// RUN: rm -f *.prof && ./host ./bare.so deep 2>report && ls *.prof | count 1 && mv *.prof %t.prof
// RUN: %dead_stores | FileCheck %s --check-prefixes=CHECK,WATCHED --implicit-check-not=@read
// CHECK:       losses: none
// WATCHED-DAG: wasted=8 overwrite@inside < {{.*}} | {{.*}}@dead
// CHECK-DAG:   wasted=8 main@control | main@first

// RUN: for binding in lazy now; do \
// RUN:   %clang -O1 -DPLUGIN -shared -fPIC -Wl,-z,$binding %s -o plain.so && \
// RUN:   %run ./host ./plain.so deep && %dead_stores | FileCheck %s --implicit-check-not=@read && \
// RUN:   %rows %t.prof silent-store | FileCheck %s --check-prefix=FRESH || exit; done
// FRESH: total bytes={{[0-9]+}} wasted=0
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct plugin {
  long (*look)(const volatile long *);
  void (*overwrite)(volatile long *);
  void *(*renew)(void *);
  int (*finds_default_action)(void);
};

#ifdef PLUGIN
static void (*volatile release)(void *) = free;

static long look(const volatile long *cell) { return *cell; }
static void overwrite(volatile long *cell) { *cell = -1; } // @inside

static void *renew(void *block) {
  release(block);
  return malloc(3 * sizeof(long));
}

static int finds_default_action(void) { return signal(SIGTERM, SIG_DFL) == SIG_DFL; }

struct plugin plugin = {look, overwrite, renew, finds_default_action};
#else
static volatile long cell, own;

int main(int argc, char **argv) {
  void *library = strcmp(argv[2], "deep") ? dlmopen(LM_ID_NEWLM, argv[1], RTLD_NOW)
                                          : dlopen(argv[1], RTLD_LAZY | RTLD_DEEPBIND);
  const struct plugin *plugin = dlsym(library, "plugin");
  assert(plugin->finds_default_action());

  cell = 1; // @read
  assert(plugin->look(&cell) == 1);
  cell = 2; // @dead
  plugin->overwrite(&cell);

  own = 1; // @first
  own = 2; // @control

  /* The same address, but a new block, so the second store is not silent. */
  volatile long *block = malloc(3 * sizeof(long));
  block[2] = 3; /* The allocator uses the first two words. */
  assert(block[2] == 3);
  volatile long *renewed = plugin->renew((void *)block);
  assert(renewed == block);
  renewed[2] = 3;
  return dlclose(library);
}
#endif
