// Constructors and destructors store an object's table of methods, and a virtual call loads it.
// RUN: for level in -O0 -O2; do %clangxx_ctx $level %s -o ours && %cases ./ours --only '_' || exit; done
//
// A call after delete is reported, though the program then crashes.
// RUN: not --crash %run_with(analyses=race) ./ours crash
// RUN: %rows %t.prof race --labels %s | FileCheck %s
// CHECK: races=1 {{.*}}call@call {{.*}}| {{.*}}@delete
#include "Inputs/cases.h"

struct Base {
  virtual void work() {}
  virtual ~Base();
  void (*on_end)() = nullptr;
};
__attribute__((noinline)) Base::~Base() { // @base
  if (on_end)
    on_end();
}

static pthread_t worker;
static void join_worker() { join(worker); }

struct Joining : Base {
  ~Joining() override;
  void work() override {}
};
__attribute__((noinline)) Joining::~Joining() { join_worker(); }

struct Careless : Base {
  Careless() { on_end = join_worker; }
  void work() override {}
};

static Base *volatile object;
KEPT void call() { object->work(); } // @call

static void destroy_after_call(Base *made) {
  object = made;
  worker = spawn([] { call(), pass(); });
  await(1);
  delete made;
}

CASE(joined_by_destructor) { destroy_after_call(new Joining); }

// By the time that the base joins, the object has changed its type.
// race(joined_by_base): races=1 @base | @call
CASE(joined_by_base) { destroy_after_call(new Careless); }

// Equal values are no excuse for other stores.
static void *volatile pointer = &worker;
static void point() { pointer = &worker; } // @point
// race(same_pointer): races=1 @point | @point
CASE(same_pointer) { one_then_other(point, point); }

// glibc leaves a mangled link where the table was, which is no address of the program's.
CASE(crash) {
  object = new Base;
  one_then_other([] { delete object; }, call); // @delete
}
