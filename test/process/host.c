// An uninstrumented host loads an instrumented library, so no interceptor is in the search path.
// RUN: %clang_ctx -O1 %s -DLIBRARY -shared -fPIC -Wl,-z,relro,-z,now -o library.so
// RUN: %clang -O1 %s -o host
// RUN: for way in exit _exit; do rm -f %t.prof; %run ./host $way && \
// RUN:   %rows %t.prof dead-store --in waste | FileCheck %s || exit; done

// RUN: %run %python -c 'import ctypes; ctypes.CDLL("./library.so").work()'
// RUN: %rows %t.prof dead-store --in waste | FileCheck %s
#ifdef LIBRARY
#include "Inputs/waste.h"

#include <pthread.h>

static void *worker(void *unused) {
  waste(3);
  return NULL;
}

void work(void) {
  pthread_t thread;
  // CHECK: wasted=24 waste:{{[0-9]+}} < worker:{{[0-9]+}} < work:[[#@LINE+1]]
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
}
#else
#include <assert.h>
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

int main(int argc, char **argv) {
  void *library = dlopen("./library.so", RTLD_LAZY | RTLD_LOCAL);
  ((void (*)(void))dlsym(library, "work"))();
  assert(!dlclose(library));
  assert(signal(SIGTERM, SIG_DFL) == SIG_DFL);
  if (*argv[1] == '_')
    _exit(0);
}
#endif
