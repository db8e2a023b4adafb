// The loops that a thread is in stay right through every way of leaving them, and across gaps.
// RUN: %clangxx_ctx -O2 -pthread -fsanitize-ctx-analyses=dead-store,scope %s -o %t
// RUN: %run %t && %expect --labelled --scopes
#include "Inputs/access.h"

#include <csetjmp>
#include <csignal>
#include <ctxsan/ctxsan.h>
#include <pthread.h>
#include <ucontext.h>

#define PUT(cell) (*(volatile int *)&(cell) = 1)
#define REPEAT(count) for (int i = 0, n = OPAQUE(count); i < n; i++)

// A loop that was jumped or thrown out of no longer holds anything.
int jumped, thrown;
jmp_buf landing;
NOINLINE void jump() {
  REPEAT(9) {
    PUT(jumped); // @jump
    if (OPAQUE(i) == 0)
      longjmp(landing, 1);
  }
}
NOINLINE void jumps() {
  if (!setjmp(landing))
    jump();
  PUT(jumped); // @landed
}
// dead-store: wasted=4 jumps@landed | jump@jump

NOINLINE void fail() {
  REPEAT(9) {
    PUT(thrown); // @throw
    if (OPAQUE(i) == 0)
      throw 1;
  }
}
NOINLINE void catches() {
  REPEAT(3) { // @tries
    try {
      fail();
    } catch (int) {
      PUT(thrown); // @caught
    }
  }
}
// dead-store: wasted=12 catches@caught | fail@throw within catches@tries
// dead-store: wasted=8 fail@throw | catches@caught across catches@tries

// A tail call comes after its caller's loop.
int tailed;
NOINLINE void finish() { PUT(tailed); } // @finish
NOINLINE void tail() {
  REPEAT(1) {
    PUT(tailed); // @tail
  }
  __attribute__((musttail)) return finish();
}
// dead-store: wasted=4 finish@finish | tail@tail

// A handler runs inside the loop that it interrupts, and leaves that as it was.
int handled, interrupted;
void handle(int) {
  REPEAT(2) {     // @handler
    PUT(handled); // @handled
  }
}
NOINLINE void signals() {
  signal(SIGUSR1, handle);
  REPEAT(3) {         // @signals
    PUT(interrupted); // @raise
    raise(SIGUSR1);
  }
}
// dead-store: wasted=12 handle@handled | handle@handled across handle@handler
// dead-store: wasted=8 handle@handled | handle@handled across signals@signals
// dead-store: wasted=8 signals@raise | signals@raise across signals@signals

// Two fibers take turns from loops of different depths.
int produced, consumed;
ucontext_t producer, consumer;
NOINLINE void produce() {
  for (;;) {        // @forever
    REPEAT(2) {     // @batch
      PUT(produced); // @produce
      swapcontext(&producer, &consumer);
    }
  }
}
NOINLINE void fibers() {
  static char stack[1 << 18];
  getcontext(&producer);
  producer.uc_stack.ss_sp = stack;
  producer.uc_stack.ss_size = sizeof stack;
  makecontext(&producer, produce, 0);
  REPEAT(4) { // @turns
    swapcontext(&consumer, &producer);
    REPEAT(3) {      // @consumer
      PUT(consumed); // @consume
    }
  }
}
// dead-store: wasted=8 produce@produce | produce@produce across produce@batch
// dead-store: wasted=4 produce@produce | produce@produce across produce@forever
// dead-store: wasted=32 fibers@consume | fibers@consume across fibers@consumer
// dead-store: wasted=12 fibers@consume | fibers@consume across fibers@turns

// A pair across threads has no scope, though both are in loops.
int shared;
void *work(void *) {
  REPEAT(2) {    // @worker
    PUT(shared); // @work
  }
  return nullptr;
}
NOINLINE void threads() {
  REPEAT(3) {
    PUT(shared); // @spawn
    pthread_t thread;
    pthread_create(&thread, nullptr, work, nullptr);
    pthread_join(thread, nullptr);
  }
}
// dead-store: wasted=12 work@work | work@work across work@worker
// dead-store: wasted=12 work@work | threads@spawn
// dead-store: wasted=8 threads@spawn | work@work

// Loops that began while nothing was watched still carry the pairs after it.
int resumed;
NOINLINE void gaps() {
  ctxsan_stop();
  REPEAT(3) {     // @outer
    REPEAT(4) {   // @gap
      if (i == 2)
        ctxsan_start();
      PUT(resumed); // @resumed
    }
  }
}
// dead-store: wasted=28 gaps@resumed | gaps@resumed across gaps@gap
// dead-store: wasted=8 gaps@resumed | gaps@resumed across gaps@outer

// The pair's loop is 5,000 loops out.
int deepest;
NOINLINE void dive(int depth) {
  if (!depth)
    PUT(deepest); // @deepest
  REPEAT(depth > 0) {
    dive(depth - 1);
  }
}
NOINLINE void dives() {
  REPEAT(3) { // @dives
    dive(5000);
  }
}
// dead-store: wasted=8 dive@deepest | dive@deepest across dives@dives

int main() {
  jumps();
  catches();
  tail();
  signals();
  fibers();
  threads();
  gaps();
  dives();
}
