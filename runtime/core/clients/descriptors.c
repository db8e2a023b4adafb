/* descriptors.c: asks the kernel what a descriptor leads to, for clients. */
#include "common/support/map.h"
#include "common/support/syscall.h"
#include "ctxsan/client.h"

#include <fcntl.h>
#include <linux/major.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

enum ctxsan_medium ctxsan_medium_of(int descriptor) {
  struct stat file = {0};
  int type = 0;
  ctx_syscall(SYS_fstat, descriptor, &file);
  if (S_ISSOCK(file.st_mode))
    ctx_syscall(SYS_getsockopt, descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
  if (S_ISREG(file.st_mode) && ctx_syscall(SYS_fcntl, descriptor, F_GETFL) & O_DSYNC)
    return CTXSAN_MEDIUM_OTHER; /* Each write is a commit. O_SYNC has that bit too. */
  if (S_ISREG(file.st_mode) || (S_ISCHR(file.st_mode) && major(file.st_rdev) == MEM_MAJOR))
    return CTXSAN_MEDIUM_FILE;
  return S_ISFIFO(file.st_mode) || type == SOCK_STREAM ? CTXSAN_MEDIUM_CHANNEL
                                                       : CTXSAN_MEDIUM_OTHER;
}

/* A file's time is coarse, so two quick writes may leave the same one. Its first bytes help. */
static uint64_t version_of(int descriptor, const struct stat *file) {
  char start[1024];
  long size = ctx_syscall(SYS_pread64, descriptor, start, sizeof start, 0);
  if (size <= 0)
    return 0;
  uint64_t time = ctx_hash(ctx_hash(0, file->st_ctim.tv_sec), file->st_ctim.tv_nsec);
  return ctx_hash(ctx_hash(time, file->st_size), ctx_hash_bytes(start, size)) | 1;
}

struct ctxsan_open_file ctxsan_open_file_of(int descriptor) {
  struct stat file = {0};
  if (ctx_syscall(SYS_fstat, descriptor, &file) || !S_ISREG(file.st_mode))
    return (struct ctxsan_open_file){0};
  long flags = ctx_syscall(SYS_fcntl, descriptor, F_GETFL);
  /* Those of /proc and /sys have no blocks, and change unannounced. */
  bool has_version = flags >= 0 && (flags & O_ACCMODE) == O_RDONLY && file.st_blocks;
  return (struct ctxsan_open_file){.identity = ctx_hash(ctx_hash(0, file.st_dev), file.st_ino),
                                   .version = has_version ? version_of(descriptor, &file) : 0,
                                   .size = file.st_size,
                                   .appends = flags >= 0 && flags & O_APPEND &&
                                              (flags & O_ACCMODE) != O_RDONLY && file.st_size};
}
