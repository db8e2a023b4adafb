// Paths hold inlined frames, with demangled names, and are the same however the program is built.
// RUN: for flags in -O0 -O1 -O2 -O3 -Os '-O2 -g' '-O2 -g0' '-O2 -flto' '-O2 -flto=thin'; do \
// RUN:   %clangxx_ctx $flags %s -o %t && %run %t && %expect --labelled || exit; done
// RUN: %rows %t.prof dead-store | FileCheck %s
// CHECK: wasted=8 shapes::Box<long>::set(long):{{[0-9]+}} < (anonymous namespace)::twice(int):
// RUN: ctxsan report %t.prof | FileCheck %s --check-prefix=LTO
// LTO: before link-time optimi{{[sz]}}ation
namespace shapes {
template <class T>
struct Box {
  volatile T value;
  __attribute__((always_inline)) void set(T to) {
    value = to; // @set
  }
};
} // namespace shapes

shapes::Box<long> box;

namespace {
__attribute__((always_inline)) inline void twice(int value) {
  box.set(value); // @a
  box.set(value + 1); // @b
}
} // namespace

__attribute__((noinline)) void outer(int value) {
  twice(value); // @outer
}

int main(int count, char **) {
  outer(count); // @first
  long seen = box.value;
  outer(count + 2); // @second
  return seen != 2;
}
// dead-store: wasted=8 shapes::Box<long>::set@set < twice@b < outer@outer < main@first | shapes::Box<long>::set@set < twice@a < outer@outer < main@first
// dead-store: wasted=8 shapes::Box<long>::set@set < twice@b < outer@outer < main@second | shapes::Box<long>::set@set < twice@a < outer@outer < main@second
