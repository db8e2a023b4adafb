// Huge mappings and blocks cost only what is touched.
// RUN: %build_both -O2 %s && %run_both && %dead_stores | %check
// RUN: %rows %t.prof silent-store --labels %s | %check --check-prefix=SILENT
#include "../harness/memory.h"

#include <sys/mman.h>

#define GB (1024 * MB)

// CHECK:       total bytes=1056 wasted=512 unread=32
// CHECK-NEXT:  losses: none
// CHECK-NEXT:  wasted=512 main@second | main@first
// CHECK-NEXT:  unread=32 main@free | main@zero
// CHECK-NEXT:  end
// SILENT:      losses: none
// SILENT-NEXT: wasted=32 main@zero | main@calloc
// SILENT-NEXT: end
int main(void) {
  volatile long *words = mmap(NULL, 64 * GB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  assert(words != MAP_FAILED);
  madvise((void *)words, 64 * GB, MADV_NOHUGEPAGE);
  for (long i = 0; i < 64; i++) {
    words[i * GB / 8] = 1; // @first
    words[i * GB / 8] = 2; // @second
  }
  munmap((void *)words, 64 * GB);

  words = calloc(4, GB); // @calloc
  for (long i = 0; i < 4; i++)
    words[i * GB / 8 + MB] = 0; // @zero
  free((void *)words); // @free
  assert(megabytes("VmHWM") < 32);
}
