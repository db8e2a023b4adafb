#include "platform/growing.h"

#include "common/support/syscall.h"
#include "platform/layout.h"
#include "platform/limits.h"
#include "platform/peek.h"

#include <sys/mman.h>

/* The kernel keeps this much free below a mapping that grows, except from others that do. */
enum { GUARD_GAP = 1 << 20, READ_WRITE = PROT_READ | PROT_WRITE };

static long map(uintptr_t at, size_t size, int access, int flags) {
  return ctx_syscall(SYS_mmap, at, size, access,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

bool ctx_pages_can_grow(void) {
  static bool has_asked, can_grow;
  if (has_asked)
    return can_grow;
  has_asked = true;
  long pages = map(0, 3 * CTX_PAGE, READ_WRITE, MAP_GROWSDOWN);
  if (ctx_syscall_failed(pages))
    return false;
  ctx_syscall(SYS_munmap, pages + CTX_PAGE, CTX_PAGE);
  can_grow = ctx_page_is_readable(pages + CTX_PAGE);
  ctx_syscall(SYS_munmap, pages, 3 * CTX_PAGE);
  return can_grow;
}

bool ctx_plant_page(uintptr_t page, int access) {
  long found = map(page, CTX_PAGE, access, MAP_GROWSDOWN | MAP_FIXED_NOREPLACE);
  if (!ctx_syscall_failed(found) && found != (long)page) /* Before Linux 4.17 it is a hint. */
    ctx_syscall(SYS_munmap, found, CTX_PAGE);
  return found == (long)page;
}

/* What stays is the first page, the last, and one in each step between. */
bool ctx_pages_hollow(void *pages, size_t size, int access) {
  uintptr_t page = CTX_PAGE, begin = (uintptr_t)pages, last = (begin + size - 1) & -page;
  uint64_t step = ctx_stack_limit() / 2 & -page;
  step = step < GUARD_GAP ? step : GUARD_GAP;
  if (!ctx_pages_can_grow() || step <= page ||
      ctx_syscall_failed(map(begin, size, access, MAP_GROWSDOWN | MAP_FIXED)))
    return false;
  for (uintptr_t kept = begin; kept + page < last; kept += step)
    ctx_syscall(SYS_munmap, kept + page, (last - kept < step ? last - kept : step) - page);
  return true;
}

bool ctx_pages_refill(void *pages, size_t size) {
  return !ctx_syscall_failed(map((uintptr_t)pages, size, READ_WRITE, MAP_FIXED));
}
