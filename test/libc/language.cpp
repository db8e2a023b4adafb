// The calls that the compiler puts in for C++ are no blind spots.
// RUN: %clangxx_ctx -O1 %s -o %t && %run %t
// RUN: ctxsan report --format=json %t.prof | FileCheck %s
// CHECK: "uninstrumented": []
// RUN: %rows %t.prof dead-store | FileCheck %s --check-prefix=DEAD
// DEAD: wasted=0 unread=0
struct Counter {
  volatile int value;
  explicit Counter(int start) : value(start) {}
  ~Counter() { value = value + 1; }
};

__attribute__((noinline)) static void fail(int count) {
  static Counter once(count);
  Counter local(once.value);
  throw 42L; // Only the C++ library could read it.
}

int main(int count, char **) {
  try {
    fail(count);
  } catch (...) {
    return 0;
  }
  return 1;
}
