// libstdc++ creates these threads, and their chains still reach the call that asked for them.
// RUN: for flags in -O0 -O2 '-O2 -static'; do \
// RUN:   %buildxx_both $flags %s && %run_both && %dead_stores --in waste | %check || exit; done
#include "../harness/cell.h"

#include <thread>

struct Local {
  NOINLINE ~Local() { waste(1); }
};

NOINLINE static void work(long count) {
  thread_local Local local;
  waste(count);
}

int main() {
  // CHECK: losses: none
  // CHECK-NEXT: wasted=80 waste < work < {{.*}} < main@first | waste < work < {{.*}} < main@first
  std::thread first(work, 10); // @first
  // CHECK-NEXT: wasted=40 waste < work < {{.*}} < main@second | waste < work < {{.*}} < main@second
  std::thread second(work, 5); // @second
  // CHECK-NEXT: wasted=8 waste < Local::~Local < {{.*}}main@first | {{.*}}
  // CHECK-NEXT: wasted=8 waste < Local::~Local < {{.*}}main@second | {{.*}}
  // CHECK-NEXT: end
  first.join();
  second.join();
}
