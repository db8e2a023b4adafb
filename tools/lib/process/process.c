#include "lib/process/process.h"

#include "lib/process/words.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

const char *ctx_prefix(void) {
  static char self[PATH_MAX];
  static const char *prefix;
  if (prefix)
    return prefix;
  if (!realpath("/proc/self/exe", self)) {
    fprintf(stderr, "ctxsan: cannot find where CtxSan is installed: /proc/self/exe: %s\n",
            strerror(errno));
    exit(2);
  }
  return prefix = dirname(dirname(self));
}

static bool is_program(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *ctx_find_program(const char *name) {
  if (strchr(name, '/'))
    return is_program(name) ? ctx_string_format("%s", name) : NULL;
  for (const char *folder = getenv("PATH"); folder;) {
    int length = (int)strcspn(folder, ":");
    char *path = ctx_string_format("%.*s%s%s", length, folder, length ? "/" : "", name);
    if (is_program(path))
      return path;
    free(path);
    folder = folder[length] ? folder + length + 1 : NULL;
  }
  return NULL;
}

bool ctx_same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

/* Returns 0 or an errno. */
static int spawn_into(pid_t *child, char *const *command, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  int error = posix_spawnp(child, command[0], &actions, NULL, command, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static char *read_to_end(int input) {
  char *text = NULL, block[BUFSIZ];
  size_t size = 0;
  FILE *stream = ctx_allocated(open_memstream(&text, &size));
  for (ssize_t length; (length = read(input, block, sizeof block)) > 0;)
    fwrite(block, 1, (size_t)length, stream);
  fclose(stream);
  return ctx_allocated(text);
}

static int wait_for(pid_t child) {
  int how;
  if (waitpid(child, &how, 0) != child)
    return STATUS_NOT_FOUND;
  return WIFEXITED(how) ? WEXITSTATUS(how) : STATUS_SIGNAL + WTERMSIG(how);
}

int ctx_run(char *const *command) {
  pid_t child;
  int error = posix_spawnp(&child, command[0], NULL, NULL, command, environ);
  if (error)
    fprintf(stderr, "cannot run %s: %s\n", command[0], strerror(error));
  return error ? STATUS_NOT_FOUND : wait_for(child);
}

char *ctx_run_captured(char *const *command, int *status) {
  *status = STATUS_NOT_FOUND;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return ctx_string_format("cannot make a pipe: %s\n", strerror(errno));
  pid_t child;
  int error = spawn_into(&child, command, ends[1]);
  close(ends[1]);
  char *output = error ? ctx_string_format("cannot run %s: %s\n", command[0], strerror(error))
                       : read_to_end(ends[0]);
  close(ends[0]);
  if (!error)
    *status = wait_for(child);
  return output;
}
