// A coroutine runs under whoever resumes it, and symmetric transfer uses no stack.
// RUN: for flags in -O0 -O2 '-O2 -flto=thin -fuse-ld=lld' '-O2 -flto -fuse-ld=lld'; do \
// RUN:   %buildxx_both -std=c++20 $flags %s && (ulimit -s 256 && %run_both) && \
// RUN:   %dead_stores --in put | sed -E 's/std::[^ ]*coroutine_handle[^ ]*resume( const|\(\) const)? < //g' | %check || exit; done
// REQUIRES: lld
#include "../harness/cell.h"

#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

struct Transfer : std::suspend_always {
  std::coroutine_handle<> to;
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*from*/) const { return to; }
};

NOINLINE static Task steps() {
  for (;;) {
    put();
    co_await std::suspend_always{};
  }
}

static Task serving, returning;
static long rallies;

NOINLINE static Task serve() {
  while (++rallies <= 200000) {
    put();
    co_await Transfer{{}, returning.handle};
  }
}

NOINLINE static Task reply() {
  for (;;) {
    put(), get();
    co_await Transfer{{}, serving.handle};
  }
}

NOINLINE static void first(Task task) { task.handle.resume(); }
NOINLINE static void second(Task task) { task.handle.resume(); }

int main() {
  // CHECK: losses: none
  // CHECK-NEXT: wasted=1599992 put < reply < serve < reply < serve < first < main@rally | put < serve < reply < serve < first < main@rally
  serving = serve(), returning = reply();
  first(serving); // @rally
  assert(serving.handle.done());

  // CHECK-NEXT: wasted=80 put < steps < second < main | put < steps < first < main
  Task task = steps();
  for (int i = 0; i < 10; i++)
    first(task), second(task), get();
  task.handle.destroy();
  // The rally's first turn has fewer callers.
  // CHECK-NEXT: wasted=8 put < reply < serve < first < main@rally | put < serve < first < main@rally
  // CHECK-NEXT: end
}
