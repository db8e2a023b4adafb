#include "common/support/input.h"

#include "common/support/out.h"
#include "common/support/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

const char *ctx_input_read(struct ctx_arena *arena, const char *path, size_t limit,
                           struct ctx_input *input) {
  /* Looks before opening, because opening a FIFO or a device has effects of its own. */
  struct stat status = {0};
  long result = ctx_syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0);
  if (result < 0)
    return ctx_error_text((int)-result);
  if (!S_ISREG(status.st_mode))
    return S_ISDIR(status.st_mode) ? ctx_error_text(EISDIR) : "Not a regular file";

  size_t file_size = (size_t)status.st_size, wanted = file_size < limit ? file_size : limit;
  *input = (struct ctx_input){CTX_NEW_DENSE(arena, char, wanted + 1), 0, file_size};
  long fd = ctx_syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (fd < 0)
    return ctx_error_text((int)-fd);
  do {
    result = ctx_syscall(SYS_read, fd, input->bytes + input->size, wanted - input->size);
    if (result > 0)
      input->size += (size_t)result;
  } while (result > 0 || result == -EINTR);
  ctx_syscall(SYS_close, fd);
  return result < 0 ? ctx_error_text((int)-result) : NULL;
}
