/* mlockall.c: locks the program's memory alone. Locking the shadow would fill gigabytes that
 * are otherwise never touched. ctx_pages_map keeps later mappings out of it. */
#include "core/lifecycle.h"
#include "interceptors/interpose.h"
#include "platform/system.h"
#include "support/syscall.h"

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

/* In smaps, a mapping's first line has its bounds and its last has its flags. The shadow is known
 * by being neither dumped nor given huge pages; and most of the main stack is room that we added.
 */
static void take_line(const char *line, struct mapping *mapping, int flags) {
  uintptr_t begin;
  const char *rest = read_hex(line, &begin);
  if (*rest == '-') {
    mapping->begin = begin;
    read_hex(rest + 1, &mapping->end);
  } else if (strstr(line, "VmFlags:") == line && !(strstr(line, " dd") && strstr(line, " nh"))) {
    bool on_fault = flags & MCL_ONFAULT || strstr(line, " gd");
    ctx_syscall(SYS_mlock2, mapping->begin, mapping->end - mapping->begin,
                on_fault ? MLOCK_ONFAULT : 0);
  }
}

static void lock_present_mappings(int flags) {
  int fd = ctx_open("/proc/self/smaps", O_RDONLY);
  if (fd < 0)
    return;
  char buffer[1024] = {0}, line[256];
  struct mapping mapping = {0};
  size_t length = 0;
  for (long size; (size = ctx_syscall(SYS_read, fd, buffer, sizeof buffer)) > 0;)
    for (long i = 0; i < size; i++)
      if (buffer[i] == '\n') {
        line[length] = '\0';
        take_line(line, &mapping, flags);
        length = 0;
      } else if (length < sizeof line - 1) {
        line[length++] = buffer[i];
      }
  ctx_close(fd);
}

CTX_BOUND_INTERCEPTOR(int, mlockall, int flags) {
  if (!ctx_running || !(flags & MCL_CURRENT))
    return CTX_REAL(mlockall)(flags);
  /* This checks the other flags, and the right to lock. */
  if (CTX_REAL(mlockall)((flags & ~MCL_CURRENT) | MCL_FUTURE))
    return -1;
  if (!(flags & MCL_FUTURE))
    ctx_syscall(SYS_munlockall);
  lock_present_mappings(flags);
  return 0;
}
