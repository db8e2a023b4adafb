// libstdc++ reads the thread-local variable in which std::call_once leaves its function.
// RUN: %clangxx_ctx -O2 %s -o %t && %run %t && %rows %t.prof dead-store | FileCheck %s
// RUN: %clangxx_ctx -O0 %s -o %t && %run %t && %rows %t.prof dead-store | FileCheck %s
// CHECK:     total bytes=
// CHECK-NOT: _Prepare_execution
// CHECK:     {{^}}end
#include <mutex>

std::once_flag flag;

int main() {
  int runs = 0;
  std::call_once(flag, [&] { runs++; });
  return runs != 1;
}
