/* exec.c: the exec family. */
#include "lifecycle/process/exec.h"

#include "common/support/syscall.h"
#include "interceptors/interpose.h"
#include "platform/system.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

bool ctx_may_run(int directory, const char *path) {
  struct stat status = {0};
  long error = ctx_syscall(SYS_newfstatat, directory, path, &status, AT_EMPTY_PATH);
  return error ? error == -ENOSYS
               : S_ISREG(status.st_mode) && status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH);
}

static bool may_run_from_path(const char *file) {
  if (strchr(file, '/'))
    return ctx_may_run(AT_FDCWD, file);
  const char *directories = ctx_environment("PATH");
  if (!directories)
    return true;
  size_t file_size = strlen(file) + 1;
  for (size_t length;; directories += length + 1) {
    length = strcspn(directories, ":");
    if (length + file_size < PATH_MAX) {
      char path[length + 1 + file_size]; /* The caller's stack may be small. */
      memcpy(path, directories, length);
      path[length] = '/';
      memcpy(path + length + 1, file, file_size);
      if (ctx_may_run(AT_FDCWD, length ? path : file))
        return true;
    }
    if (!directories[length])
      return false;
  }
}

typedef char *const *strings;

CTX_BOUND_INTERCEPTOR(int, execve, const char *path, strings arguments, strings environment) {
  return CTX_EXEC(ctx_may_run(AT_FDCWD, path), CTX_REAL(execve)(path, arguments, environment));
}

CTX_BOUND_INTERCEPTOR(int, execv, const char *path, strings arguments) {
  return CTX_EXEC(ctx_may_run(AT_FDCWD, path), CTX_REAL(execv)(path, arguments));
}

CTX_BOUND_INTERCEPTOR(int, execvp, const char *file, strings arguments) {
  return CTX_EXEC(may_run_from_path(file), CTX_REAL(execvp)(file, arguments));
}

CTX_BOUND_INTERCEPTOR(int, execvpe, const char *file, strings arguments, strings environment) {
  return CTX_EXEC(may_run_from_path(file), CTX_REAL(execvpe)(file, arguments, environment));
}

CTX_BOUND_INTERCEPTOR(int, fexecve, int fd, strings arguments, strings environment) {
  return CTX_EXEC(ctx_may_run(fd, ""), CTX_REAL(fexecve)(fd, arguments, environment));
}

#if __GLIBC_PREREQ(2, 34)
CTX_BOUND_INTERCEPTOR(int, execveat, int directory, const char *path, strings arguments,
                      strings environment, int flags) {
  return CTX_EXEC(ctx_may_run(directory, path),
                  CTX_REAL(execveat)(directory, path, arguments, environment, flags));
}
#endif

enum list_form { LIST, LIST_WITH_SEARCH, LIST_WITH_ENVIRONMENT };

static int exec_list(enum list_form form, const char *path, char *first, va_list rest) {
  size_t count = 1;
  va_list counting;
  va_copy(counting, rest);
  while (va_arg(counting, char *))
    count++;
  va_end(counting);
  char *arguments[count + 1];
  arguments[0] = first;
  for (size_t i = 1; i <= count; i++)
    arguments[i] = va_arg(rest, char *);
  if (form == LIST_WITH_ENVIRONMENT)
    return ctx_intercept_execve(path, arguments, va_arg(rest, strings));
  return (form == LIST ? ctx_intercept_execv : ctx_intercept_execvp)(path, arguments);
}

#define LIST_INTERCEPTOR(name, form)                                                               \
  CTX_BOUND_INTERCEPTOR(int, name, const char *path, char *first, ...) {                           \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(form, path, first, rest);                                               \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

LIST_INTERCEPTOR(execl, LIST)
LIST_INTERCEPTOR(execlp, LIST_WITH_SEARCH)
LIST_INTERCEPTOR(execle, LIST_WITH_ENVIRONMENT)
