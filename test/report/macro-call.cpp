// A macro puts a store and a call at one place. The store has neither the callee's time nor its name.
// RUN: %clangxx_ctx -O2 %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=dead-store %t.prof | FileCheck %s
// RUN: ctxsan report --analysis=allocation %t.prof | FileCheck %s --check-prefix=NAME
// CHECK: dead store: 100%
// CHECK-NOT: would save about
// CHECK: stored in rest
// NAME: allocated in {{operator new|_Znwm}}
#include <unistd.h>

#define RESET() (::access("/", F_OK), state = 0)

int state;
long *volatile block;

__attribute__((noinline)) void rest() { RESET(); }
__attribute__((noinline)) void wake() { state = 1; }

int main() {
  for (int i = 0; i < 2000; i++) {
    rest();
    wake();
    block = new long(state);
    delete block;
  }
}
