// The C++ library orders threads from code that has no hooks.
// RUN: %clangxx_ctx -std=c++20 -O1 %s -o ours && %cases ./ours
#include "Inputs/cases.h"

#include <barrier>
#include <condition_variable>
#include <future>
#include <latch>
#include <memory>
#include <string>
#include <thread>

long cell;
static thread_local volatile long sink;
KEPT void store() { cell = 1; }   // @store
KEPT void load() { sink = cell; } // @load

CASE(threads) {
  std::thread(store).join();
  (void)std::jthread(store);
  std::async(std::launch::async, store).get();
  load();
}

// race(not_yet_joined): races=1 @load | @store
CASE(not_yet_joined) {
  std::jthread thread([] { store(), pass(); });
  await(1);
  load();
}

CASE(waiting) {
  std::mutex mutex;
  std::condition_variable condition;
  std::promise<void> promise;
  std::latch latch(1);
  std::unique_lock lock(mutex);
  std::jthread thread([&] {
    ((void)std::scoped_lock(mutex), store());
    condition.notify_one();
    latch.wait();
    store();
    promise.set_value();
  });
  condition.wait(lock, [] { return cell; });
  latch.count_down();
  promise.get_future().wait();
  load();
}

static void use_static() {
  static const std::string text(100 + sink, 'x');
  static std::once_flag flag;
  std::call_once(flag, store);
  sink = text[50] + cell;
}
CASE(statics) { one_then_other(use_static, use_static); }

// The last owner tests both counts with one load, and then stores to them plainly.
static std::shared_ptr<long> owner;
static std::weak_ptr<long> watcher;
CASE(shared_pointers) {
  watcher = owner = std::make_shared<long>(1);
  one_then_other([] { watcher.reset(); }, [] { owner.reset(); });
}

// The worker drops the last reference, in libstdc++, after the other has read the exception.
struct Failure {
  long code = 1;
  ~Failure() { *static_cast<volatile long *>(&code) = 0; }
};
CASE(exceptions) {
  std::promise<void> promise;
  std::future<void> future = promise.get_future();
  std::jthread thread([own = std::move(promise)]() mutable {
    own.set_exception(std::make_exception_ptr(Failure()));
    await(1);
  });
  try {
    future.get();
  } catch (const Failure &failure) {
    sink = failure.code;
  }
  pass();
}

// A call that throws leaves the flag to the next, and comes before it.
static std::once_flag outer, inner, unrelated;
static void store_and_throw() { store(), throw 0; }
static void attempt(std::once_flag &flag, void (*routine)()) {
  try {
    std::call_once(flag, routine);
  } catch (int) { // NOLINT(bugprone-empty-catch)
  }
}
static void fail() { attempt(inner, store_and_throw); }
static void fail_twice() {
  attempt(outer, [] { std::call_once(inner, store_and_throw); });
}
CASE(once_thrown) {
  one_then_other(fail, [] { attempt(inner, load); });
}
CASE(once_thrown_through) {
  one_then_other(fail_twice, [] { attempt(outer, load); });
}
// race(once_unrelated): races=1 @load | @store
CASE(once_unrelated) {
  one_then_other(fail, [] { attempt(unrelated, load); });
}

// So does one whose thread ends.
CASE(once_abandoned) {
  pthread_t thread = spawn([] { std::call_once(inner, [] { store(), pass(), pthread_exit(nullptr); }); });
  await(1);
  std::call_once(inner, load);
  join(thread);
}

static void call_once() { std::call_once(inner, store), load(); }
CASE(once) { one_then_other(call_once, call_once); }

// The flag may be seen to be set before the call that sets it has returned.
CASE(once_at_once) {
  static struct {
    std::once_flag flag;
    long value;
  } settings[2000];
  together(3, [] {
    for (auto &setting : settings) {
      std::call_once(setting.flag, [&] { setting.value = 1; });
      sink = setting.value;
    }
  });
}

// race(after_once): races=1 @load | @store
CASE(after_once) {
  one_then_other([] { std::call_once(inner, [] {}), store(); },
                 [] { std::call_once(inner, [] {}), load(); });
}

CASE(barrier) {
  static std::barrier meeting(3, []() noexcept { load(); });
  std::jthread first([] { store(), (void)meeting.arrive(), pass(); });
  std::jthread second([] { await(1), meeting.arrive_and_wait(), load(); });
  meeting.arrive_and_wait();
  load();
}

// race(arrived_early): races=1 @load | @store
CASE(arrived_early) {
  static std::barrier meeting(2);
  one_then_other([] { (void)meeting.arrive(), store(); }, [] { meeting.arrive_and_wait(), load(); });
}

// The last weak_ptr frees the block that the object was in.
CASE(last_watcher) {
  watcher = owner = std::make_shared<long>(1);
  one_then_other([] { *owner = 2, owner.reset(); }, [] { watcher.reset(); });
}

CASE(ready_at_exit) {
  struct Last {
    ~Last() { store(); }
  };
  std::promise<std::string> promise;
  std::future<std::string> future = promise.get_future();
  std::jthread thread([&] {
    static thread_local Last last;
    std::promise<std::string> own = std::move(promise);
    own.set_value_at_thread_exit(std::string(100, 'x'));
  });
  sink = future.get()[50];
  load();
}

// The library drops the last reference as the thread ends, after the other has dropped its own.
CASE(dropped_at_exit) {
  std::promise<long> promise;
  std::future<long> future = promise.get_future();
  std::jthread thread([&] {
    std::promise<long>(std::move(promise)).set_value_at_thread_exit(1);
    pass();
    await(2);
  });
  await(1);
  future = {};
  pass();
}

// race(ready_at_other_exit): races=1 @load | @store
CASE(ready_at_other_exit) {
  std::promise<void> promise;
  std::future<void> future = promise.get_future();
  std::jthread other([] { store(), pass(), await(2); });
  std::jthread thread([&] { await(1), promise.set_value_at_thread_exit(); });
  future.get();
  load();
  pass();
}

static std::mutex *mutex;
static void lock() {
  mutex->lock(); // @lock
  mutex->unlock();
}
static void discard() { delete mutex; } // @delete
// race(deleted_mutex): races=1 @delete | @lock
CASE(deleted_mutex) {
  mutex = new std::mutex;
  one_then_other(lock, discard);
}
