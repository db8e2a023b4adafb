/* save.c: names the profile's file, and writes it without losing anyone else's. */
#include "lifecycle/output/save.h"

#include "common/profile/file.h"
#include "common/support/out.h"
#include "common/support/starts.h"
#include "common/support/syscall.h"
#include "core/base/options.h"
#include "core/base/process.h"
#include "lifecycle/run/run.h"
#include "platform/message.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define SUFFIX ".prof"

static struct stat at_start; /* Zero if there was no file. */
static unsigned last_number;

static const char *base_directory(void) {
  return *ctx_options.output == '/' ? "" : ctx_run.directory;
}

/* A path that is cut short here is still too long for the kernel, which then says so. */
static const char *expand(struct ctx_arena *arena, bool *has_pid) {
  char buffer[PATH_MAX];
  struct ctx_out out = ctx_out_to(-1, buffer, sizeof buffer);
  ctx_out_string(&out, base_directory());
  *has_pid = false;
  for (const char *at = ctx_options.output; *at; at++) {
    switch (*at == '%' ? *++at : 0) {
    case 'n':
      ctx_out_string(&out, ctx_run.program);
      break;
    case 'p':
      ctx_out_format(&out, "%ld", ctx_pid);
      *has_pid = true;
      break;
    case 'h':
      ctx_out_string(&out, ctx_run.host);
      break;
    case 'r':
      ctx_out_string(&out, ctx_run.rank ? ctx_run.rank : "0");
      break;
    default:
      ctx_out_char(&out, *at);
    }
  }
  return ctx_arena_string(arena, buffer, out.used);
}

void ctx_save_init(struct ctx_arena *arena) { ctx_stat(expand(arena, &(bool){0}), &at_start); }

static bool is_as_at_start(const struct stat *status) {
  return ctx_same_file(status, &at_start) && status->st_mtim.tv_sec == at_start.st_mtim.tv_sec &&
         status->st_mtim.tv_nsec == at_start.st_mtim.tv_nsec;
}

/* An exec cannot pass a note in the environment, where the program would see it. So the new image
 * looks for the process's identity among the strings of the file that it is about to replace. */
static bool is_from_earlier_image(struct ctx_arena *arena, const char *path) {
  const char *identity = ctx_run_identity(arena);
  struct ctx_mapped_file file = ctx_map_file(path);
  bool found = file.bytes && memmem(file.bytes, file.size, identity, strlen(identity));
  ctx_unmap_file(file);
  return found;
}

const char *ctx_save_path(struct ctx_arena *arena) {
  const char *path = expand(arena, &(bool){0});
  struct stat status = {0};
  /* A device or a pipe, as /dev/stdout, has no folder to write in. */
  bool is_regular =
      (ctx_stat(path, &status) || S_ISREG(status.st_mode)) && !ctx_starts_with(path, "/dev/std");
  return is_regular ? path
                    : ctx_arena_format(arena, "%sctxsan.%s.%ld" SUFFIX, ctx_run.directory,
                                       ctx_run.program, ctx_pid);
}

bool ctx_save_will_orphan(struct ctx_arena *arena, const char *profile, const char *path) {
  struct stat old = {0}, beside = {0};
  if (ctx_run.is_forked || ctx_stat(profile, &old) || ctx_stat(path, &beside) ||
      is_from_earlier_image(arena, profile))
    return false;
  bool is_newer = beside.st_mtim.tv_sec != old.st_mtim.tv_sec
                      ? beside.st_mtim.tv_sec > old.st_mtim.tv_sec
                      : beside.st_mtim.tv_nsec > old.st_mtim.tv_nsec;
  const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;
  struct ctx_mapped_file file = ctx_map_file(profile);
  bool is_named = file.bytes && memmem(file.bytes, file.size, name, strlen(name) + 1);
  ctx_unmap_file(file);
  return is_named && !is_newer;
}

/* These return 0 or an error number. */

static int reserve(const char *path) {
  int fd = ctx_open(path, O_WRONLY | O_CREAT | O_EXCL);
  if (fd < 0)
    return -fd;
  ctx_close(fd);
  return 0;
}

static int rename_unless_taken(const char *from, const char *to) {
  long result = ctx_syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
  if (result != -EINVAL && result != -ENOSYS)
    return (int)-result;
  /* NFS lacks that flag, so reserve the name first. */
  int error = reserve(to);
  return error ? error : (int)-ctx_syscall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}

/* Gives the next free number to the file `from`, or with none to a new and empty one. */
static int rename_with_number(struct ctx_arena *arena, const char *from, const char **path) {
  size_t stem = strlen(*path);
  if (stem >= strlen(SUFFIX) && !strcmp(*path + stem - strlen(SUFFIX), SUFFIX))
    stem -= strlen(SUFFIX);
  char numbered[PATH_MAX + 16];
  memcpy(numbered, *path, stem);
  int error;
  do
    ctx_format(numbered + stem, sizeof numbered - stem, ".%u%s", ++last_number, *path + stem);
  while ((error = from ? rename_unless_taken(from, numbered) : reserve(numbered)) == EEXIST);
  *path = ctx_arena_string(arena, numbered, strlen(numbered));
  return error;
}

/* The arena may run out in the middle, and must not leave a descriptor open. */
static int encode_and_close(const struct ctx_profile *profile, int fd) {
  static struct ctx_arena scratch;
  int error = ENOMEM;
  if (!_setjmp(scratch.exhausted))
    error = ctx_profile_encode(&scratch, profile, fd);
  ctx_arena_free(&scratch);
  int late_error = (int)-ctx_syscall(SYS_close, fd);
  return error ? error : late_error;
}

static int write_in_place(const struct ctx_profile *profile, const char *path) {
  int fd = ctx_open(path, O_WRONLY | O_NONBLOCK); /* A FIFO may have no reader. */
  if (fd < 0)
    return -fd;
  ctx_syscall(SYS_fcntl, fd, F_SETFL, 0);
  return encode_and_close(profile, fd);
}

/* The kernel follows the link, so that its rules about links in shared directories apply. */
static int follow_link(struct ctx_arena *arena, const char **path) {
  char target[PATH_MAX];
  if (!ctx_read_link(*path, target, sizeof target))
    return 0;
  int fd = ctx_open(*path, O_WRONLY | O_CREAT | O_NONBLOCK);
  if (fd < 0)
    return -fd;
  char descriptor[64];
  ctx_format(descriptor, sizeof descriptor, "/proc/thread-self/fd/%d", fd);
  bool found = ctx_read_link(descriptor, target, sizeof target);
  ctx_close(fd);
  if (found)
    *path = ctx_arena_string(arena, target, strlen(target));
  return found ? 0 : ELOOP;
}

/* Writes a new file in the directory of `beside`. */
static int write_temporary(struct ctx_arena *arena, const struct ctx_profile *profile,
                           const char *beside, const char **temporary) {
  const char *slash = strrchr(beside, '/');
  const char *directory = ctx_arena_string(arena, beside, slash ? (size_t)(slash + 1 - beside) : 0);
  int fd = -EEXIST;
  /* On a shared disk, another host may have our pid. */
  for (unsigned attempt = 0; fd == -EEXIST; attempt++) {
    *temporary = ctx_arena_format(arena, "%s.ctxsan.%ld.%u.tmp", directory, ctx_pid, attempt);
    fd = ctx_open(*temporary, O_WRONLY | O_CREAT | O_EXCL);
  }
  return fd < 0 ? -fd : encode_and_close(profile, fd);
}

/* For a sandbox in which no file can be renamed. Another's profile then keeps the plain name. */
static int write_directly(struct ctx_arena *arena, const struct ctx_profile *profile,
                          const char **path, bool numbered) {
  int error = numbered ? rename_with_number(arena, NULL, path) : 0;
  int fd = error ? -error : ctx_open(*path, O_WRONLY | O_CREAT | O_TRUNC);
  return fd < 0 ? -fd : encode_and_close(profile, fd);
}

static int write_regular(struct ctx_arena *arena, const struct ctx_profile *profile,
                         const char **path, bool numbered, bool is_someone_elses) {
  if (!ctx_may_syscall(SYS_renameat, AT_FDCWD, 0, AT_FDCWD))
    return write_directly(arena, profile, path, numbered || is_someone_elses);
  const char *target = *path, *temporary;
  int error = numbered ? 0 : follow_link(arena, &target);
  if (error)
    return error;
  error = write_temporary(arena, profile, target, &temporary);
  if (!error && numbered) {
    error = rename_with_number(arena, temporary, path);
  } else if (!error) {
    /* Most likely a program that we ran wrote it. The plain name belongs to its parent. */
    if (is_someone_elses)
      rename_with_number(arena, target, &(const char *){target});
    error = (int)-ctx_syscall(SYS_renameat, AT_FDCWD, temporary, AT_FDCWD, target);
  }
  if (error)
    ctx_syscall(SYS_unlinkat, AT_FDCWD, temporary);
  return error;
}

struct ctx_saved ctx_save(struct ctx_arena *arena, const struct ctx_profile *profile,
                          bool numbered) {
  bool has_pid;
  const char *path = expand(arena, &has_pid);
  struct stat status = {0};
  bool exists = !ctx_stat(path, &status);
  bool is_regular = !exists || S_ISREG(status.st_mode);
  int error;
  if (is_regular) {
    numbered = numbered || (ctx_run.is_forked && !has_pid) ||
               (exists && is_from_earlier_image(arena, path));
    bool is_someone_elses = exists && status.st_size && !is_as_at_start(&status);
    error = write_regular(arena, profile, &path, numbered, is_someone_elses);
    /* The program's soft limit on the size of files is not meant for ours. */
    struct rlimit limit = {0};
    if (error == EFBIG && !ctx_syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, 0, &limit) &&
        !ctx_syscall(SYS_prlimit64, 0, RLIMIT_FSIZE,
                     &((struct rlimit){limit.rlim_max, limit.rlim_max}), 0)) {
      error = write_regular(arena, profile, &path, numbered, is_someone_elses);
      ctx_syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, &limit, 0);
    }
  } else {
    error = write_in_place(profile, path);
  }
  const char *failure = error ? ctx_arena_format(arena, "cannot write the profile %s: %s", path,
                                                 ctx_error_text(error))
                              : NULL;
  if (failure)
    ctx_warn("%s", failure);
  if (failure || !is_regular)
    return (struct ctx_saved){.failure = failure};
  return (struct ctx_saved){.path = path, .name = path + strlen(base_directory())};
}

void ctx_save_forked(void) { last_number = 0; }

void ctx_save_withdraw(const char *path) {
  char target[PATH_MAX];
  if (ctx_read_link(path, target, sizeof target) || ctx_syscall(SYS_unlinkat, AT_FDCWD, path))
    ctx_close(ctx_open(path, O_WRONLY | O_TRUNC));
  last_number = 0;
}
