// Uninstrumented code ends a callback by catching its exception or its jump, and calls back again.
// RUN: %clangxx -O2 -DLIBRARY -c %s -o library.o
// RUN: for level in -O0 -O2; do \
// RUN:   %buildxx_both $level %s library.o && %run_both && %dead_stores --in put | %check || exit; done

// The same where no instrumented function is left on the stack.
// RUN: %clangxx -O2 -DLIBRARY -DHOST -c %s -o library.o
// RUN: %buildxx_both -O2 -DHOST %s library.o && %run_both && %dead_stores --in put | %check --check-prefix=HOST
#include "../harness/cell.h"

#include <csetjmp>

using Callback = void();
extern "C" {
Callback throws, jumps, recovers;
void catching(Callback *first, Callback *second), landing(Callback *first, Callback *second);
void tail_calling(Callback *first, Callback *second);
extern jmp_buf buffer;
}

#ifdef LIBRARY
jmp_buf buffer;
static volatile int calls;

NOINLINE void catching(Callback *first, Callback *second) {
  try {
    first();
  } catch (int) {
    second();
  }
  calls = 1;
}

NOINLINE void landing(Callback *first, Callback *second) {
  if (!setjmp(buffer))
    first();
  second();
  calls = 1;
}

NOINLINE static void attempt(Callback *callback) {
  if (!setjmp(buffer))
    callback();
}

void tail_calling(Callback *first, Callback *second) {
  attempt(first);
  second();
}

#ifdef HOST
// Its unused room leaves the abandoned call's return address where it was.
NOINLINE static void larger(Callback *callback) {
  volatile char room[4096];
  room[calls] = 0;
  callback();
  calls = room[calls];
}

int main() {
  for (int i = 0; i < 3; i++)
    catching(throws, recovers);
  attempt(jumps);
  larger(recovers);
}
// HOST: losses: none
// HOST-NEXT: wasted=24 put < recovers | put < deeper < throws
// HOST-NEXT: wasted=8 put < recovers | put < deeper < jumps
// HOST-NEXT: end
#endif

#else
NOINLINE static void deeper(bool jump) {
  put();
  if (jump)
    longjmp(buffer, 1);
  throw 1;
}

void throws() { deeper(false); }
void jumps() { deeper(true); }
void recovers() { put(), get(); }

#ifndef HOST
int main() {
  // CHECK: losses: none
  // CHECK-NEXT: wasted=800000 put < recovers < landing < main@jump | put < deeper < jumps < landing < main@jump
  for (int i = 0; i < 100000; i++)
    landing(jumps, recovers); // @jump
  // CHECK-NEXT: wasted=8000 put < recovers < catching < main@throw | put < deeper < throws < catching < main@throw
  for (int i = 0; i < 1000; i++)
    catching(throws, recovers); // @throw
  // CHECK-NEXT: wasted=80 put < recovers < main@tail | put < deeper < jumps < attempt < tail_calling < main@tail
  for (int i = 0; i < 10; i++)
    tail_calling(jumps, recovers); // @tail
  // CHECK-NEXT: end
}
#endif
#endif
