/* system.c: files, signal masks and stacks, by raw system calls. */
#include "platform/system.h"

#include "common/support/digits.h"
#include "common/support/out.h"
#include "common/support/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

int ctx_move_above_standard(int fd) {
  if (fd < 0 || fd > STDERR_FILENO)
    return fd;
  int moved = (int)ctx_syscall(SYS_fcntl, fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved == -ENOSYS)
    return fd;
  ctx_close(fd);
  return moved;
}

int ctx_open(const char *path, int flags) {
  return ctx_move_above_standard(
      (int)ctx_syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY, 0666));
}

/* A sandbox may allow only the call that its version of libc makes. */
long ctx_stat_open_file(int fd, struct stat *status) {
  long result = fd < 0 ? -EBADF : ctx_syscall(SYS_newfstatat, fd, "", status, AT_EMPTY_PATH);
  return result == -ENOSYS ? ctx_syscall(SYS_fstat, fd, status) : result;
}

long ctx_stat(const char *path, struct stat *status) {
  long result = ctx_syscall(SYS_newfstatat, AT_FDCWD, path, status, 0);
  if (result != -ENOSYS)
    return result;
  int fd = ctx_open(path, O_PATH);
  if (fd < 0)
    return fd;
  result = ctx_stat_open_file(fd, status);
  ctx_close(fd);
  return result;
}

static long ask_id(long number, const char *status_path) {
  long id = ctx_syscall(number);
  if (id > 0)
    return id;
  char text[16] = {0};
  ctx_read_file(status_path, text, sizeof text - 1);
  return (long)ctx_take_digits(&(const char *){text});
}

long ctx_process_id(void) { return ask_id(SYS_getpid, "/proc/self/stat"); }

long ctx_task_id(void) { return ask_id(SYS_gettid, "/proc/thread-self/stat"); }

void ctx_close(int fd) { ctx_syscall(SYS_close, fd); }

void ctx_close_from(unsigned first) {
  struct rlimit limit = {0};
  if (ctx_syscall(SYS_close_range, first, ~0u, 0) &&
      !ctx_syscall(SYS_getrlimit, RLIMIT_NOFILE, &limit))
    for (rlim_t fd = first; fd < limit.rlim_cur && fd < 65536; fd++)
      ctx_close((int)fd);
}

long ctx_read_file(const char *path, char *buffer, size_t size) {
  int fd = ctx_open(path, O_RDONLY);
  if (fd < 0)
    return fd;
  long used = 0, got;
  while ((got = ctx_syscall(SYS_read, fd, buffer + used, size - (size_t)used)) > 0)
    used += got;
  ctx_close(fd);
  return got ? got : used;
}

bool ctx_read_link(const char *path, char *buffer, size_t size) {
  long length = ctx_syscall(SYS_readlinkat, AT_FDCWD, path, buffer, size);
  if (length < 0 || (size_t)length == size)
    return false;
  buffer[length] = '\0';
  return true;
}

struct ctx_mapped_file ctx_map_file(const char *path) {
  struct ctx_mapped_file file = {0};
  int fd = ctx_open(path, O_RDONLY | O_NONBLOCK);
  if (fd < 0)
    return file;
  struct stat status = {0};
  if (!ctx_stat_open_file(fd, &status) && S_ISREG(status.st_mode)) {
    long bytes = ctx_syscall(SYS_mmap, 0, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (!ctx_syscall_failed(bytes))
      file = (struct ctx_mapped_file){(const char *)bytes, (size_t)status.st_size};
  }
  ctx_close(fd);
  return file;
}

void ctx_unmap_file(struct ctx_mapped_file file) {
  if (file.bytes)
    ctx_syscall(SYS_munmap, file.bytes, file.size);
}

const char *ctx_environment(const char *name) {
  size_t length = strlen(name);
  for (char **entry = __environ; entry && *entry; entry++)
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
      return *entry + length + 1;
  return NULL;
}

enum { RAISED_BY_WRITING = 1 << (SIGPIPE - 1) | 1 << (SIGXFSZ - 1) };

struct ctx_signal_shield ctx_shield_begin(void) {
  struct ctx_signal_shield shield = {.failed_writes = ctx_failed_writes};
  const uint64_t all = UINT64_MAX;
  ctx_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &shield.mask, sizeof all);
  if (shield.mask & RAISED_BY_WRITING)
    ctx_syscall(SYS_rt_sigpending, &shield.pending, sizeof all);
  return shield;
}

void ctx_shield_end(struct ctx_signal_shield shield) {
  const uint64_t ours = RAISED_BY_WRITING & ~shield.pending;
  if (ctx_failed_writes != shield.failed_writes)
    while (ctx_syscall(SYS_rt_sigtimedwait, &ours, 0, &(struct timespec){0}, sizeof ours) > 0)
      ;
  ctx_syscall(SYS_rt_sigprocmask, SIG_SETMASK, &shield.mask, 0, sizeof shield.mask);
}

static struct ctx_file_rights exchange_rights(struct ctx_file_rights rights) {
  if (!getauxval(AT_SECURE))
    return rights;
  return (struct ctx_file_rights){ctx_syscall(SYS_setfsuid, rights.user),
                                  ctx_syscall(SYS_setfsgid, rights.group)};
}

struct ctx_file_rights ctx_use_callers_rights(void) {
  return exchange_rights(
      (struct ctx_file_rights){(long)getauxval(AT_UID), (long)getauxval(AT_GID)});
}

void ctx_restore_rights(struct ctx_file_rights rights) { exchange_rights(rights); }

__attribute__((naked)) void ctx_call_on_stack(void (*function)(void *), void *argument, void *top) {
#ifdef __x86_64__
  __asm__("push %rbp\n"
          ".cfi_def_cfa_offset 16\n"
          ".cfi_offset %rbp, -16\n"
          "mov %rsp, %rbp\n"
          ".cfi_def_cfa_register %rbp\n"
          "mov %rdx, %rsp\n"
          "xchg %rdi, %rsi\n"
          "call *%rsi\n"
          "leave\n"
          ".cfi_def_cfa %rsp, 8\n"
          "ret");
#else
  __asm__("stp x29, x30, [sp, -16]!\n"
          ".cfi_def_cfa_offset 16\n"
          ".cfi_offset x29, -16\n"
          ".cfi_offset x30, -8\n"
          "mov x29, sp\n"
          ".cfi_def_cfa_register x29\n"
          "mov sp, x2\n"
          "mov x2, x0\n"
          "mov x0, x1\n"
          "blr x2\n"
          "mov sp, x29\n"
          "ldp x29, x30, [sp], 16\n"
          ".cfi_def_cfa sp, 0\n"
          ".cfi_restore x29\n"
          ".cfi_restore x30\n"
          "ret");
#endif
}
