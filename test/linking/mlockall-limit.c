// RLIMIT_MEMLOCK is for the program's data: mlockall locks all of that, or fails as it does natively.
// RUN: for flags in -O2 '-O2 -static'; do %build_both $flags %s && %run_both || exit; done
// REQUIRES: root
// UNSUPPORTED: qemu
#include "../harness/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The kernel does not discard locked pages. */
static int is_locked(void *page) { return madvise(page, 4096, MADV_DONTNEED) && errno == EINVAL; }

static void *map(long size) { return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

int main(void) {
  static _Alignas(4096) char global[MB];
  assert(!setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 * MB, 8 * MB}) && !seteuid(1));
  void *fits = map(2 * MB), *too_much = map(8 * MB);
  assert(mlockall(MCL_CURRENT) == -1 && errno == ENOMEM && !is_locked(fits));
  munmap(too_much, 8 * MB);
  assert(!mlockall(MCL_CURRENT) && is_locked(fits) && is_locked(global));
  assert(!seteuid(0));
}
