#include "common/support/pages.h"

#include "common/support/syscall.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/mman.h>

enum { TOO_LARGE_TO_LOCK = 1 << 20, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static long map(long hint, size_t size) {
  return ctx_syscall(SYS_mmap, hint, size, PROT_READ | PROT_WRITE, FLAGS, -1, 0);
}

/* Returns whether the pages were locked, as they may be after the program's mlockall. */
static bool release(long pages, size_t size) {
  long result = ctx_syscall(SYS_madvise, pages, size, MADV_DONTNEED);
  if (result == -ENOSYS)
    ctx_syscall(SYS_mmap, pages, size, PROT_READ | PROT_WRITE, FLAGS | MAP_FIXED, -1, 0);
  if (result != -EINVAL)
    return false;
  ctx_syscall(SYS_munlock, pages, size);
  ctx_syscall(SYS_madvise, pages, size, MADV_DONTNEED);
  return true;
}

/* After mlockall, a new mapping is locked and filled, but one that grows stays as it is. */
static long map_unlocked(long hint, size_t size) {
  long seed = map(hint, CTX_SMALLEST_PAGE);
  if (ctx_syscall_failed(seed))
    return seed;
  long pages = release(seed, CTX_SMALLEST_PAGE)
                   ? ctx_syscall(SYS_mremap, seed, CTX_SMALLEST_PAGE, size, MREMAP_MAYMOVE)
                   : 0;
  if (pages && !ctx_syscall_failed(pages))
    return pages;
  ctx_pages_unmap((void *)seed, CTX_SMALLEST_PAGE);
  return pages ? pages : map(hint, size);
}

static void *map_near(long hint, size_t size) {
  long pages = size < TOO_LARGE_TO_LOCK ? map(hint, size) : -EAGAIN;
  if (pages == -EAGAIN)
    pages = map_unlocked(hint, size);
  return ctx_syscall_failed(pages) ? NULL : (void *)pages;
}

void *ctx_pages_map(size_t size) { return map_near(0, size); }

/* Only a hint: an address between the kernel's usual places, and too odd for a program to pick. */
void *ctx_pages_map_apart(size_t size) {
  static long next = 0x43579BD00000;
  long span = (long)(size + CTX_SMALLEST_PAGE - 1) & -CTX_SMALLEST_PAGE;
  return map_near(__atomic_fetch_add(&next, span, __ATOMIC_RELAXED), size);
}

void ctx_pages_unmap(void *pages, size_t size) { ctx_syscall(SYS_munmap, pages, size); }

void ctx_pages_release(void *pages, size_t size) { release((long)pages, size); }
