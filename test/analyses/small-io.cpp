// The same through iostreams, whether or not std::endl is inlined.
// RUN: %clangxx_ctx -O0 %s -o %t && %run %t %t.data > %t.out && %expect --labelled
// RUN: %clangxx_ctx -O2 %s -o %t && %run %t %t.data > %t.out && %expect --labelled
#include <fstream>
#include <iostream>
#include <sstream>

int main(int, char **argv) {
  volatile int count = 40;
  std::ofstream file(argv[1]);
  std::ostringstream text;
  for (int i = 0; i < count; i++) {
    file << i << std::endl;      // @file
    std::cout << i << std::endl; // @standard
    text << i << std::endl;
  }
  for (int i = 0; i < count; i++)
    file << i << '\n';
  file.close();
  for (int i = 0; i < count; i++)
    std::ifstream again(argv[1]); // @open
}
// small-io: wasted=39 main@file | main@file
// small-io: wasted=39 main@standard | main@standard
// small-io: wasted=39 main@open | main@open
