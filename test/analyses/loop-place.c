// A loop with no metadata to say where it starts is not placed in a callee inlined at its top.
// RUN: %clang_ctx -O2 %s -o %t && %run %t
// RUN: ctxsan report --analysis=dead-store %t.prof | FileCheck %s
volatile int cell;

static inline void put(int value) {
  cell = value;
  if (value == 7)
    cell = 0;
}
static inline void put_twice(int value) {
  put(value);
  put(value + 1);
}

__attribute__((noinline)) void spin(int count) {
  cell = 0;
  count += cell;
again:
  // CHECK: dead in put, in a loop of spin
  // CHECK: loop: loop-place.c:[[#@LINE+1]],
  put_twice(count);
  if (--count)
    goto again;
}

int main(int argc, char **argv) { spin(argc * 100); }
