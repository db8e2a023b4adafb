// 10,000 short threads fit in bounded memory, and each keeps its own counts. Their stacks and
// thread-local variables are used again, and begin with no history.
// UNSUPPORTED: qemu
// RUN: %build_both -O2 %s && %run_both && %dead_stores --in work | %check
// RUN: %dead_stores --in work --thread=9999 | %check --check-prefix=ONE
// RUN: ctxsan report --format=json %t.prof | grep -E '"threads": *10001\b'
// CHECK:      losses: none
// CHECK-NEXT: wasted=160000 waste < work < main | waste < work < main
// CHECK-NEXT: end
// ONE:        losses: none
// ONE-NEXT:   wasted=16 waste < work < main | waste < work < main
// ONE-NEXT:   end
#include "../harness/cell.h"
#include "../harness/memory.h"

#include <pthread.h>

static void *work(void *unused) {
  volatile long on_stack = 1;
  waste(2);
  put();
  return NULL;
}

int main(void) {
  enum { AT_ONCE = 10 };
  for (int i = 0; i < 10000 / AT_ONCE; i++) {
    pthread_t threads[AT_ONCE];
    for (int j = 0; j < AT_ONCE; j++)
      assert(!pthread_create(&threads[j], NULL, work, NULL));
    for (int j = 0; j < AT_ONCE; j++)
      pthread_join(threads[j], NULL);
  }
  assert(megabytes("VmHWM") < 48);
}
