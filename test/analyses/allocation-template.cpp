// What a class template's constructor allocates belongs to the line that makes the object.
// RUN: %clangxx_ctx -O2 -fno-builtin -fno-optimize-sibling-calls %s -o %t && %run %t
// RUN: %rows %t.prof allocation | FileCheck %s
#include "Inputs/box.h"

int main() {
#pragma nounroll
  for (int i = 0; i < 50; i++) {
    Box<long> box; // CHECK-DAG: wasted=49 {{[a-z0-9= ]*}}main:[[#@LINE]] |
  }
#pragma nounroll
  for (int i = 0; i < 40; i++) // The control: no constructor lies between.
    std::free(Box<int>::obtain()); // CHECK-DAG: wasted=39 {{.*}}obtain{{.*}} < main:[[#@LINE]] |
}
