#include "platform/peek.h"

#include "support/pages.h"
#include "support/syscall.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>

/* The kernel reads a signal mask before it checks the other arguments. */
bool ctx_page_is_readable(uintptr_t address) {
  return address >= 8 && ctx_syscall(SYS_rt_sigprocmask, -1, address & -8, 0, 8) != -EFAULT;
}

bool ctx_peek(void *to, const void *from, size_t size) {
  struct iovec local = {to, size}, remote = {(void *)from, size};
  long copied = ctx_syscall(SYS_process_vm_readv, ctx_syscall(SYS_gettid), &local, 1, &remote, 1);
  if (copied != -ENOSYS && copied != -EPERM)
    return copied == (long)size;
  /* That call is missing or forbidden. */
  for (uintptr_t at = (uintptr_t)from; at < (uintptr_t)from + size;
       at = (at | (CTX_SMALLEST_PAGE - 1)) + 1)
    if (!ctx_page_is_readable(at))
      return false;
  memcpy(to, from, size);
  return true;
}
