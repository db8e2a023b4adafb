// Two threads take 10 turns each. The last of several levels is shared, and never loses a line to
// another thread's store.
// RUN: %clang_ctx -O1 -g -pthread %s -o %t
// RUN: %run_with(analyses=cache:cache=4K/4,16K/4,64K/8:cache_line=64) %t
// RUN: %sums cache 'l._(cold|capacity|conflict|.*sharing)' | %check
// RUN: %sums cache 'l1_write_backs' | FileCheck %s --check-prefix=DIRTY
// RUN: %run_with(analyses=cache,objects:cache=4K/4:cache_line=64) %t
// RUN: ctxsan report --all %t.prof | tr -s ' \n' ' ' | FileCheck %s --check-prefix=TEXT
#include "Inputs/lines.h"
#include <pthread.h>

static _Alignas(64) volatile struct {
  long mine, yours, rest[6];
} packed;
LINES(apart, 2);
LINES(message, 1);
LINES(constant, 1);
static pthread_barrier_t turn;

// The controls: lines of their own, and a line that is only read.
// CHECK:      alone: l1_cold=2 l2_cold=2 l3_cold=2
// CHECK-NEXT: look: l1_cold=2 l2_cold=2 l3_cold=1
KEPT void alone(int thread) { apart[thread][0] = 1; }
KEPT void look(void) { constant[0][0]; }

// CHECK-NEXT: mine: l1_cold=1 l2_cold=1 l3_cold=1
// CHECK-NEXT: mine | yours: l1_false_sharing=9 l2_false_sharing=9
// DIRTY:      mine: l1_write_backs=10
// TEXT-DAG: False sharing: field `mine` of `packed` shares a cache line with field `yours` of `packed`
KEPT void mine(void) { packed.mine = 1; }

// The bytes that receive() reads are not those of the store that took the line. The sender keeps
// its copy, so it misses only once.
// CHECK-NEXT: receive: l1_cold=1 l2_cold=1
// CHECK-NEXT: receive | send_first: l1_true_sharing=9 l2_true_sharing=9
// CHECK-NEXT: send_first: l1_cold=1 l2_cold=1 l3_cold=1
// DIRTY-NEXT: send_second: l1_write_backs=10
// TEXT-DAG: True sharing: another thread writes `message`
KEPT void send_first(void) { message[0][0] = 1; }
KEPT void send_second(void) { message[0][1] = 1; }
KEPT void receive(void) { message[0][1]; }

// CHECK-NEXT: yours: l1_cold=1 l2_cold=1
// CHECK-NEXT: yours | mine: l1_false_sharing=9 l2_false_sharing=9
// CHECK-NEXT: end
// DIRTY-NEXT: yours: l1_write_backs=9
// DIRTY-NEXT: end
KEPT void yours(void) { packed.yours = 1; }

static void *second(void *unused) {
  look();
  pthread_barrier_wait(&turn);
  for (int round = 0; round < 10; round++) {
    pthread_barrier_wait(&turn);
    yours(), receive(), alone(1), look();
    pthread_barrier_wait(&turn);
  }
  return unused;
}

// Its own accesses are left out.
__attribute__((disable_sanitizer_instrumentation)) int main(void) {
  pthread_t thread;
  pthread_barrier_init(&turn, NULL, 2);
  pthread_create(&thread, NULL, second, NULL);
  look();
  pthread_barrier_wait(&turn);
  for (int round = 0; round < 10; round++) {
    mine(), send_first(), send_second(), alone(0), look();
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
  }
  pthread_join(thread, NULL);
}
