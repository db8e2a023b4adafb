/* log.c: finds a descriptor for the report. It never writes to a file that the program opened. */
#include "platform/log.h"

#include "common/support/out.h"
#include "common/support/syscall.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static bool is_initialized;
static const char *file_directory, *file_prefix;
static int stream = STDERR_FILENO;
static struct stat original; /* Zero if the stream was closed from the start. */

enum { COPY_NONE, COPY_TIMED, COPY_HELD, COPY_EXPIRED };
static _Atomic int copy_state;
static int copy = -1;

void ctx_log_init(const char *directory, const char *path) {
  if (!strcmp(path, "stdout")) {
    stream = STDOUT_FILENO;
  } else if (*path && strcmp(path, "stderr")) {
    file_directory = *path == '/' ? "" : directory;
    file_prefix = path;
  }
  ctx_stat_open_file(stream, &original);
  is_initialized = true;
}

static bool is_original(int fd) {
  struct stat status = {0};
  return !ctx_stat_open_file(fd, &status) && ctx_same_file(&status, &original);
}

static int open_stream(void) {
  struct termios terminal;
  if (!is_initialized || is_original(stream) || !ctx_syscall(SYS_ioctl, stream, TCGETS, &terminal))
    return stream;
  return is_original(copy) ? copy : -1;
}

/* Not inlined, so that a message to the stream needs little stack. */
__attribute__((noinline)) static int open_file(void) {
  char path[PATH_MAX];
  size_t length =
      ctx_format(path, sizeof path, "%s%s.%ld", file_directory, file_prefix, ctx_process_id());
  int fd = length < sizeof path ? ctx_open(path, O_WRONLY | O_CREAT | O_APPEND) : -ENAMETOOLONG;
  if (fd >= 0)
    return fd;
  char buffer[256];
  struct ctx_out out = ctx_out_to(open_stream(), buffer, sizeof buffer);
  ctx_out_format(&out, "ctxsan: cannot write the log %s: %s\n", path, ctx_error_text(-fd));
  ctx_out_flush(&out);
  return out.fd;
}

int ctx_log_open(void) { return file_prefix ? open_file() : open_stream(); }

void ctx_log_close(int fd) {
  if (fd > STDERR_FILENO && fd != copy)
    ctx_close(fd);
}

static void drop_copy(void) {
  int fd = copy;
  copy = -1;
  if (is_original(fd))
    ctx_close(fd);
}

/* A bare kernel thread that libc knows nothing of, so it may only make system calls. */
static int expire_copy(void *unused) {
  (void)unused;
  ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_sec = 1});
  if (atomic_compare_exchange_strong(&copy_state, &(int){COPY_TIMED}, COPY_EXPIRED))
    drop_copy();
  return 0;
}

void ctx_log_closing(int fd) {
  if (fd != stream || file_prefix || !is_original(fd) ||
      !atomic_compare_exchange_strong(&copy_state, &(int){COPY_NONE}, COPY_TIMED))
    return;
  enum { OUT_OF_THE_WAY = 200 }; /* The program's next descriptors keep their numbers. */
  copy = (int)ctx_syscall(SYS_fcntl, fd, F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);

  static alignas(16) char stack[4096];
  int saved_errno = errno;
  struct ctx_signal_shield shield = ctx_shield_begin();
  const int flags =
      CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM;
  if (!ctx_may_syscall(SYS_clone, flags) || !ctx_may_syscall(SYS_exit) ||
      clone(expire_copy, stack + sizeof stack, flags, NULL) < 0)
    drop_copy();
  ctx_shield_end(shield);
  errno = saved_errno;
}

void ctx_log_hold(void) { copy_state = COPY_HELD; }

void ctx_log_forked(void) {
  if (copy >= 0)
    drop_copy();
  copy_state = COPY_NONE;
}
