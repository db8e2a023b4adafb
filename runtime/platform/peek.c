#include "platform/peek.h"

#include "common/support/pages.h"
#include "common/support/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

/* The kernel reads a signal mask before it checks the other arguments. Failing that, it reads a
 * path, which cannot be longer than a page; O_PATH opens nothing. */
bool ctx_page_is_readable(uintptr_t address) {
  uintptr_t page = address & -CTX_SMALLEST_PAGE;
  if (!page)
    return false;
  long result = ctx_syscall(SYS_rt_sigprocmask, -1, page, 0, 8);
  if (result != -EINVAL && result != -EFAULT)
    result = ctx_syscall(SYS_openat, -1, page, O_PATH | O_CLOEXEC);
  if (result >= 0)
    ctx_syscall(SYS_close, result);
  return result != -EFAULT && result != -ENOSYS;
}

bool ctx_peek(void *to, const void *from, size_t size) {
  for (uintptr_t at = (uintptr_t)from; at - (uintptr_t)from < size;
       at = (at | (CTX_SMALLEST_PAGE - 1)) + 1)
    if (!ctx_page_is_readable(at))
      return false;
  memcpy(to, from, size);
  return true;
}
