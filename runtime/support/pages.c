#include "support/pages.h"

#include "support/syscall.h"

#include <sys/mman.h>

void *ctx_pages_map(size_t size) {
  long pages = ctx_syscall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return ctx_syscall_failed(pages) ? NULL : (void *)pages;
}

void ctx_pages_unmap(void *pages, size_t size) { ctx_syscall(SYS_munmap, pages, size); }

void ctx_pages_release(void *pages, size_t size) {
  ctx_syscall(SYS_madvise, pages, size, MADV_DONTNEED);
}
