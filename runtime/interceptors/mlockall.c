/* mlockall.c: locks the program's memory alone. Locking the shadow would fill gigabytes that
 * are otherwise never touched. ctx_pages_map keeps later mappings out of it. */
#include "common/support/syscall.h"
#include "core/base/process.h"
#include "core/contexts/thread.h"
#include "interceptors/interpose.h"
#include "platform/layout.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

struct mapping {
  uintptr_t begin, end;
};

static const char *read_hex(const char *text, uintptr_t *value) {
  static const char digits[] = "0123456789abcdef";
  *value = 0;
  for (const char *digit; *text && (digit = strchr(digits, *text)); text++)
    *value = 16 * *value + (uintptr_t)(digit - digits);
  return text;
}

/* Leaves out the runtime's zeroed data. Returns false if RLIMIT_MEMLOCK is in the way. */
static bool lock(uintptr_t begin, uintptr_t end, int how) {
  CTX_HIDDEN extern char ctx_bss_begin[], ctx_bss_end[];
  uintptr_t below = ctx_min(end, ctx_round_up((uintptr_t)ctx_bss_begin, CTX_PAGE));
  uintptr_t above = ctx_max(begin, ctx_round_down((uintptr_t)ctx_bss_end, CTX_PAGE));
  return (begin >= below || ctx_syscall(SYS_mlock2, begin, below - begin, how) != -ENOMEM) &&
         (above >= end || ctx_syscall(SYS_mlock2, above, end - above, how) != -ENOMEM);
}

/* In smaps, a mapping's first line has its bounds and its last has its flags. The shadow is known
 * by being neither dumped nor given huge pages. A trial takes only what the plain build surely has
 * too: code is larger here, and all our other memory is unreserved. */
static bool take_line(const char *line, struct mapping *mapping, int how, bool is_trial) {
  uintptr_t begin;
  const char *rest = read_hex(line, &begin);
  if (*rest == '-') {
    mapping->begin = begin;
    read_hex(rest + 1, &mapping->end);
  }
  if (strstr(line, "VmFlags:") != line || (strstr(line, " dd") && strstr(line, " nh")))
    return true;
  if (is_trial && (!strstr(line, " wr") || strstr(line, " nr")))
    return true;
  return lock(mapping->begin, mapping->end, how);
}

static bool lock_present_mappings(int how, bool is_trial) {
  int fd = ctx_open("/proc/self/smaps", O_RDONLY);
  if (fd < 0)
    return true;
  bool fits = true;
  char buffer[1024] = {0}, line[256];
  struct mapping mapping = {0};
  size_t length = 0;
  for (long size; (size = ctx_syscall(SYS_read, fd, buffer, sizeof buffer)) > 0;)
    for (long i = 0; i < size; i++)
      if (buffer[i] == '\n') {
        line[length] = '\0';
        fits &= take_line(line, &mapping, how, is_trial);
        length = 0;
      } else if (length < sizeof line - 1) {
        line[length++] = buffer[i];
      }
  ctx_close(fd);
  return fits;
}

CTX_BOUND_INTERCEPTOR(int, mlockall, int flags) {
  if (!ctx_running || !(flags & MCL_CURRENT))
    return CTX_REAL(mlockall)(flags);
  /* This checks the other flags, and the right to lock. */
  if (CTX_REAL(mlockall)((flags & ~MCL_CURRENT) | MCL_FUTURE))
    return -1;
  if (!(flags & MCL_FUTURE))
    ctx_syscall(SYS_munlockall);
  /* Threads' stacks are larger than the plain build's, so with those a failure proves nothing. */
  if (!lock_present_mappings(MLOCK_ONFAULT, true) && ctx_is_only_thread()) {
    ctx_syscall(SYS_munlockall);
    errno = ENOMEM;
    return -1;
  }
  lock_present_mappings(flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0, false);
  return 0;
}
