// A block that libstdc++ fills is not untouched, though no store to it is seen.
// RUN: %clangxx_ctx -std=c++17 -O2 %s -o %t && %run_with(analyses=allocation) %t
// RUN: %expect --labelled --metrics=wasted,untouched
#include "Inputs/access.h"

#include <fstream>
#include <string>

enum { LARGE = 1 << 17 };

NOINLINE void read_into_block(std::istream &zeros) {
  char *block = OPAQUE(new char[LARGE]);
  zeros.read(block, LARGE);
  delete[] block;
}

NOINLINE void fill_string() {
  std::string text;
  text.reserve(LARGE);
  text.append(OPAQUE(size_t{LARGE}), 'x');
  FENCE();
}

NOINLINE void leave_unused(std::istream &zeros) {
  char *block = OPAQUE(new char[LARGE]); // @new
  zeros.read(block, 100);
  delete[] block; // @delete
}

int main() {
  std::ifstream zeros("/dev/zero");
  read_into_block(zeros);
  fill_string();
  leave_unused(zeros);
}
// allocation: wasted=1 untouched=1 leave_unused@new | leave_unused@delete
