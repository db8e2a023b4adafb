/* side_file.c: the files that clients keep beside the profile. None is held open, so the program
 * finds its descriptors as it left them, and may close them all. */
#include "common/support/out.h"
#include "common/support/syscall.h"
#include "core/base/process.h"
#include "ctxsan/client.h"
#include "lifecycle/output/save.h"
#include "lifecycle/run/run.h"
#include "platform/message.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* An old file goes only with the profile that names it. Any other belongs to a profile that has
 * been renamed, or to a process that is still running. */
static int open_new(struct ctx_arena *arena, struct ctxsan_file *file) {
  const char *profile = ctx_save_path(arena);
  int fd = -EEXIST;
  for (unsigned number = 0; fd == -EEXIST; number++) {
    size_t length =
        number ? ctx_format(file->path, sizeof file->path, "%s.%u%s", profile, number, file->suffix)
               : ctx_format(file->path, sizeof file->path, "%s%s", profile, file->suffix);
    if (length >= sizeof file->path)
      return -ENAMETOOLONG;
    if (ctx_save_will_orphan(arena, profile, file->path))
      ctx_syscall(SYS_unlinkat, AT_FDCWD, file->path);
    fd = ctx_open(file->path, O_WRONLY | O_CREAT | O_EXCL);
  }
  return fd;
}

/* These return 0, an offset, or a negated error number. */

static long write_all(int fd, const void *bytes, size_t size) {
  long written = ctx_syscall(SYS_write, fd, bytes, size);
  ctx_failed_writes += written < 0;
  return written < 0 ? written : (size_t)written < size ? -ENOSPC : 0;
}

static long create(struct ctxsan_file *file) {
  static struct ctx_arena arena;
  if (_setjmp(arena.exhausted))
    return -ENOMEM;
  int fd = open_new(&arena, file);
  ctx_arena_free(&arena);
  if (fd < 0)
    return fd;
  if (file->on_create)
    file->on_create();
  long result = write_all(fd, file->header, file->header_size);
  ctx_close(fd);
  return result;
}

static long append(struct ctxsan_file *file, const void *bytes, size_t size, uint64_t limit) {
  long result = 0;
  if (file->process != ctx_pid) {
    file->process = ctx_pid;
    file->size = file->header_size;
    file->is_full = false;
    result = create(file);
    if (result)
      file->size = 0;
  }
  file->is_full |= limit && file->size + size > limit;
  if (result || !file->size || (limit && file->is_full))
    return result ? result : -EDQUOT;
  int fd = ctx_open(file->path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0)
    return fd;
  long offset = ctx_syscall(SYS_lseek, fd, file->size, SEEK_SET);
  result = offset < 0 ? offset : write_all(fd, bytes, size);
  ctx_close(fd);
  file->size += result ? 0 : size;
  return result ? result : offset;
}

uint64_t ctxsan_append(struct ctxsan_file *file, const void *bytes, size_t size, uint64_t limit) {
  static struct ctxsan_lock lock;
  struct ctx_signal_shield shield = ctx_shield_begin();
  struct ctx_file_rights rights = ctx_use_callers_rights();
  ctxsan_lock(&lock);
  long result = append(file, bytes, size, limit);
  if (result < 0 && !file->is_full)
    ctx_warn("cannot write %s: %s", file->path, ctx_error_text((int)-result));
  file->is_full |= result < 0; /* A file that ends early is better than one with a gap. */
  ctxsan_unlock(&lock);
  ctx_restore_rights(rights);
  ctx_shield_end(shield);
  return result < 0 ? 0 : (uint64_t)result;
}
