#include "lib/command/destination.h"

#include "lib/command/cli.h"
#include "lib/command/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *name; /* Null for standard output. */
static char target[PATH_MAX], temporary[PATH_MAX];
static volatile sig_atomic_t has_temporary;
static int descriptor;

static void discard(void) {
  if (has_temporary)
    unlink(temporary);
}

static void discard_and_die(int number) {
  discard();
  signal(number, SIG_DFL);
  raise(number);
}

static void discard_on_failure(void) {
  static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
    if (signal(endings[i], discard_and_die) == SIG_IGN)
      signal(endings[i], SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); /* The write fails instead, and that is reported. */
  atexit(discard);
}

static void check(bool worked) {
  if (!worked)
    ctx_fail("%s: %s", name, strerror(errno));
}

static mode_t default_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

/* `old` is the file to be replaced, if any. A link to it stays a link. */
static int open_temporary(const struct stat *old) {
  if (old)
    check(!access(name, W_OK) && realpath(name, target));
  else if (snprintf(target, sizeof target, "%s", name) >= (int)sizeof target)
    ctx_fail("%s: %s", name, strerror(ENAMETOOLONG));
  const char *slash = strrchr(target, '/');
  snprintf(temporary, sizeof temporary, "%.*s.ctxsan.XXXXXX", slash ? (int)(slash + 1 - target) : 0,
           target);
  discard_on_failure();
  int fd = mkostemp(temporary, O_CLOEXEC);
  check(fd >= 0);
  has_temporary = true;
  fchmod(fd, old ? old->st_mode & ACCESSPERMS : default_mode());
  return fd;
}

int ctx_destination_open(const char *path, bool binary) {
  struct stat old;
  if (!path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout")) {
    if (binary && isatty(STDOUT_FILENO))
      ctx_fail("this output is not text; name a file with -o");
    name = NULL;
    return STDOUT_FILENO;
  }
  name = path;
  bool exists = !stat(path, &old);
  check(exists || errno == ENOENT);
  descriptor = exists && !S_ISREG(old.st_mode) ? open(path, O_WRONLY | O_CLOEXEC)
                                               : open_temporary(exists ? &old : NULL);
  check(descriptor >= 0);
  return descriptor;
}

void ctx_destination_try(const char *path) {
  struct stat old;
  if (!stat(path, &old) && S_ISFIFO(old.st_mode)) /* Its reader would see an end. */
    return;
  sighandler_t too_large = signal(SIGXFSZ, SIG_DFL); /* A child would inherit its being ignored. */
  ctx_destination_open(path, true);
  if (name)
    close(descriptor);
  signal(SIGXFSZ, too_large);
  discard();
  has_temporary = false;
}

void ctx_destination_close(int error) {
  ctx_progress_end();
  if (!name) {
    ctx_check_output(error);
    return;
  }
  errno = error;
  check(!error && !close(descriptor) && (!has_temporary || !rename(temporary, target)));
  has_temporary = false;
}
