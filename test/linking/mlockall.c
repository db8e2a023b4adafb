// mlockall locks the program's memory, present and future, and not the shadow.
// RUN: for flags in -O2 '-O2 -static'; do %build_both $flags %s && %run_both && %dead_stores | %check || exit; done
// REQUIRES: root
#include "../harness/memory.h"

#include <errno.h>
#include <sys/mman.h>

static char present[8 * MB];

// CHECK:      losses: none
// CHECK-NEXT: wasted=24 main@second | main@first
// CHECK-NEXT: end
int main(void) {
  assert(mlockall(0) == -1 && errno == EINVAL && mlockall(MCL_ONFAULT) == -1);
  __asm__ volatile("" : : "r"(present));
  errno = EDOM;
  assert(!mlockall(MCL_CURRENT | MCL_FUTURE) && errno == EDOM);
  long locked = megabytes("VmLck");
  assert(locked >= 8);
  for (int i = 0; i < 3; i++) {
    volatile long *future = mmap(NULL, 16 * MB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(megabytes("VmLck") >= locked + 16);
    future[MB] = 1; // @first
    future[MB] = 2; // @second
    munmap((void *)future, 16 * MB);
  }
  assert(megabytes("VmHWM") < 90);
  assert(!munlockall() && !megabytes("VmLck"));
}
