// An uninstrumented callee has the CPU time spent inside it. Each claim holds by a wide margin.
// But they are claims about samples of a clock: an emulator's is no use, and a busy machine's may err.
// UNSUPPORTED: qemu
// ALLOW_RETRIES: 2
// DEFINE: %{facts} = %python %S/Inputs/time_facts.py %s %t.prof
// RUN: %clang -O1 -DLIBRARY -c %s -o %t.o && %clang_ctx -O1 -pthread %s %t.o -o %t
// RUN: %run %t && %{facts}
// RUN: %rows %t.prof time --thread=1 --labels %s | FileCheck %s
// RUN: %run_with(analyses=time) %t && %{facts}
// RUN: %run_with(sample=4) %t && %{facts}
// CHECK-NOT: burn < {{direct|pieces}}
// CHECK: burn < worker
// CHECK-NOT: burn < {{direct|pieces}}
#include "Inputs/access.h"

#include <pthread.h>
#include <unistd.h>

enum { STEPS = 1 << 24,
       PIECES = 1 << 16 };

void burn(long steps);
void call_back(void (*function)(void), int times);

#ifdef LIBRARY

void burn(long steps) {
  for (unsigned long x = 1; steps; steps--)
    x = OPAQUE(x * x);
}

void call_back(void (*function)(void), int times) {
  while (times--)
    function();
  FENCE();
}

#else

long cell;

// time: own("burn < direct@whole") > 0.99 * direct > 0 and not has_file("burn")
NOINLINE void direct(void) {
  burn(STEPS); // @whole
}

// The calls that are timed stand for the others.
// time: direct / 10 < pieces < direct * 10
NOINLINE void pieces(void) {
  for (int i = 0; i < PIECES; i++)
    burn(STEPS / PIECES);
}

// time: own("burn < indirect@pointer") > direct / 10
NOINLINE void indirect(void) {
  void (*function)(long) = OPAQUE(&burn);
  for (int i = 0; i < PIECES; i++)
    function(STEPS / PIECES); // @pointer
}

// time: 0 < usleep < direct / 10
NOINLINE void rest(void) { usleep(200000); }

// A callback's time is not its caller's, and neither is that of its hooks.
// time: 0 < own("call_back < with_callbacks@library") < callback / 10
NOINLINE void callback(void) {
  for (int i = 0; i < 100000; i++)
    STORE(long, &cell, i);
  burn(STEPS / 16);
}
NOINLINE void with_callbacks(void) {
  call_back(callback, 16); // @library
}

// time: direct / 10 < worker < direct * 10
NOINLINE void *worker(void *unused) {
  burn(STEPS);
  return unused;
}

int main(void) {
  direct();
  rest();
  with_callbacks();
  pthread_t thread;
  // time: pthread_join < direct / 10
  if (pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL))
    return 1;
  // These come last: a sampled run times a frequent callee only now and then.
  pieces();
  indirect();
}

#endif
