// GCC keeps its variables above the return address, return addresses may be signed, and a library's
// calls go through a PLT that is bound lazily. A long double has 16 bytes.
// REQUIRES: aarch64
// RUN: flags='-O2 -mbranch-protection=standard'
// RUN: aarch64-linux-gnu-gcc $flags -DPART=1 -shared -fPIC %s -o foreign.so
// RUN: %clang_ctx $flags -DPART=2 -shared -fPIC %s -o callee.so
// RUN: %clang_ctx $flags -DPART=3 -shared -fPIC %s -o caller.so -Wl,-z,lazy
// RUN: %clang_ctx $flags %s ./foreign.so ./caller.so ./callee.so -o %t && %run %t
// RUN: %dead_stores | %check
// RUN: %rows %t.prof silent-store --in answer | grep -c wasted= | grep -x 1
#include <signal.h>

#define NOINLINE __attribute__((noinline))
long ask(void (*answer)(volatile long *));
void callee(volatile long *cell), caller(void);

#if PART == 1
long ask(void (*answer)(volatile long *)) {
  volatile long cells[600];
  answer(&cells[500]);
  return cells[500];
}
#elif PART == 2
void callee(volatile long *cell) { cell[1] = 1; }
#elif PART == 3
void caller(void) {
  static volatile long cells[2];
  for (int i = 0; i < 2; i++) {
    cells[0] = i; // Dead only if the callee is known to be instrumented.
    callee(cells);
  }
}
#else
static volatile long double wide;

NOINLINE static void litter(void) {
  volatile long cells[1024];
  for (int i = 0; i < 1024; i++)
    cells[i] = 0;
}

static void answer(volatile long *cell) { *cell = 0, *cell = 1; }
static void handler(int number) { wide = 1, wide = 2, (void)wide; }

int main(void) {
  // CHECK: losses: none
  // CHECK-DAG: wasted=24 answer < ask < main | answer < ask < main
  for (int i = 0; i < 3; i++)
    litter(), ask(answer);
  // CHECK-DAG: wasted=16 handler < {{.*(raise|gsignal)}} < main | handler < {{.*}} < main
  signal(SIGUSR1, handler);
  raise(SIGUSR1);
  // CHECK-DAG: wasted=8 caller < main | caller < main
  // CHECK-DAG: wasted=8 callee < caller < main | callee < caller < main
  caller();
  // CHECK-NEXT: end
}
#endif
