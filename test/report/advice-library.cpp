// A bound that is reloaded inside the standard library cannot be put in a variable by its name, so
// the advice speaks of the container. The same loop over the user's own struct is the control.
// RUN: %clangxx_ctx -O2 -g %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=redundant-load %t.prof | tr -s ' \n' ' ' | FileCheck %s
// RUN: ctxsan report --all --analysis=dead-store %t.prof | tr -s ' \n' ' ' \
// RUN:   | FileCheck %s --check-prefix=STORES
#include <vector>

// CHECK: in a loop of fill_vector {{.*}} might change a library object, {{.*}} take its size
__attribute__((noinline)) void fill_vector(std::vector<char> &bytes) {
  for (unsigned long i = 0; i < bytes.size(); i++)
    bytes[i] = static_cast<char>(i);
}

struct buffer {
  char *bytes;
  unsigned long size;
};

// CHECK: in a loop of fill_buffer {{.*}} reloads this value. {{.*}} load it into a local
__attribute__((noinline)) void fill_buffer(buffer &out) {
  for (unsigned long i = 0; i < out.size; i++)
    out.bytes[i] = static_cast<char>(i);
}

// STORES: in a loop of append {{.*}} A library makes these stores
__attribute__((noinline)) void append(std::vector<long> &numbers) {
  for (long i = 0; i < 1000; i++)
    numbers.push_back(i);
}

int main() {
  std::vector<long> numbers;
  numbers.reserve(1000);
  append(numbers);
  std::vector<char> bytes(4000);
  fill_vector(bytes);
  buffer part{bytes.data(), 100};
  fill_buffer(part);
}
