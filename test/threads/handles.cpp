// A pthread_t is an address beside its thread's variables, but it does not hand them over.
// RUN: for flags in -O0 -O2 '-O2 -static'; do \
// RUN:   %buildxx_both $flags %s && %run_both && %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"

#include <atomic>
#include <thread>

static std::atomic<int> turn;

static void await(int wanted) {
  while (turn != wanted)
    std::this_thread::yield();
}

NOINLINE __attribute__((disable_sanitizer_instrumentation)) static void unseen(uintptr_t word) {
  __asm__ volatile("" : : "r"(word) : "memory");
}

static void work() {
  put(); // @before_detach
  turn = 1;
  await(2);
  put(); // @after_detach
  get();
  turn = 3;
}

int main() {
  std::thread worker(work);
  await(1);
  worker.detach(); // libstdc++ is given the object that holds the pthread_t.
  turn = 2;
  await(3);

  put(); // @before_own
  unseen(pthread_self());
  put(); // @after_own
  unseen((uintptr_t)&cell); // The control: this address does hand it over.
  put();
  get();
}
// CHECK:      losses: none
// CHECK-NEXT: wasted=8 put < main@after_own | put < main@before_own
// CHECK-NEXT: wasted=8 put < work@after_detach < {{.*}} | put < work@before_detach < {{.*}}
// CHECK-NEXT: end
