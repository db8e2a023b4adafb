// Uninstrumented frames appear between a callback and the call that led to it.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC %s -o library.so
// RUN: for level in -O0 -O2; do %build_both $level %s ./library.so && %run_both && \
// RUN:   %dead_stores --in put | %check || exit; done
#include "../harness/cell.h"

typedef void callback(void);
void by_turns(callback *function, long count), nested(callback *function, int depth);

#ifdef LIBRARY
#define NO_TAIL_CALL __asm__ volatile("")
NOINLINE void shared(callback *function) {
  function();
  NO_TAIL_CALL;
}
NOINLINE void left(callback *function) {
  shared(function);
  NO_TAIL_CALL;
}
NOINLINE void right(callback *function) {
  shared(function);
  NO_TAIL_CALL;
}

// The callback has the same stack pointer and return address both ways.
void by_turns(callback *function, long count) {
  while (count--)
    left(function), right(function);
}

void nested(callback *function, int depth) {
  depth ? nested(function, depth - 1) : function();
  NO_TAIL_CALL;
}
#else
#include "../harness/memory.h"

static void store(void) { put(); }

static int compare(const void *a, const void *b) {
  put(), get();
  return *(const int *)a - *(const int *)b;
}

static void at_exit(void) { put(); }

int main(void) {
  long before = megabytes("VmHWM");
  // CHECK: losses: none
  // CHECK-NEXT: wasted=4000000 put < store < shared < right < by_turns < main | put < store < shared < left < by_turns < main
  // CHECK-NEXT: wasted=3999992 put < store < shared < left < by_turns < main | put < store < shared < right < by_turns < main
  by_turns(store, 500000), get();
  assert(megabytes("VmHWM") - before < 4);

  // CHECK-NEXT: wasted=800 put < main@nested | put < store < nested < main@nested
  for (int depth = 0; depth < 100; depth++)
    nested(store, depth), put(), get(); // @nested

  // CHECK-NEXT: wasted=8 put < at_exit < {{.*}}exit < main@exit | put < main@exit
  // CHECK-NEXT: wasted=8 put < compare < {{.*qsort.*}} < main@sort | put < main@sort
  // CHECK-NEXT: end
  int pair[] = {2, 1};
  put(), qsort(pair, 2, sizeof *pair, compare); // @sort
  atexit(at_exit);
  put(), exit(pair[0] != 1); // @exit
}
#endif
