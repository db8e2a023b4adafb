#include "common/support/channel.h"

#include "common/support/out.h"
#include "common/support/syscall.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

uint64_t ctx_pid_namespace(void) {
  struct stat status = {0};
  ctx_syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/ns/pid", &status, 0);
  return status.st_ino;
}

socklen_t ctx_channel_address(struct sockaddr_un *address, uint64_t pid_namespace, long pid) {
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  size_t length = ctx_format(address->sun_path + 1, sizeof address->sun_path - 1,
                             "ctxsan-control-%lu-%ld", pid_namespace, pid);
  return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}

char ctx_task_state(long id) {
  char path[64], text[128] = {0};
  ctx_format(path, sizeof path, "/proc/%ld/task/%ld/stat", id, id);
  long fd = ctx_syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return 0;
  ctx_syscall(SYS_read, fd, text, sizeof text - 1);
  ctx_syscall(SYS_close, fd);
  const char *name_end = strrchr(text, ')');
  if (!name_end || !name_end[1])
    return 0;
  return name_end[2];
}
