// A library may start threads in a host that has none. Before glibc 2.34, libpthread is then loaded
// after the runtime, and libc before it.
// RUN: %clang_ctx -O1 -pthread -DLIBRARY -shared -fPIC %s -o library.so
// RUN: %clang -O1 %s -ldl -o host && %run ./host && %rows %t.prof dead-store --in work | FileCheck %s
// CHECK: wasted=8 work:
#ifdef LIBRARY
#include <pthread.h>

static volatile long cell;

static void *work(void *unused) {
  cell = 1;
  cell = 2;
  return unused;
}

int start(void) {
  pthread_t thread;
  return pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL);
}
#else
#include <dlfcn.h>

int main(void) { return ((int (*)(void))dlsym(dlopen("./library.so", RTLD_NOW), "start"))(); }
#endif
