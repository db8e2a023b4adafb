#include "driver/exit.h"

#include "driver/response_file.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void ctx_driver_fail(const char *format, ...) {
  va_list list;
  va_start(list, format);
  fprintf(stderr, "%s: error: ", program_invocation_short_name);
  vfprintf(stderr, format, list);
  fputc('\n', stderr);
  va_end(list);
  exit(1);
}

/* Expanding response files may have made the command longer than the kernel takes. */
static void exec_with_response_file(char *const *command) {
  int descriptor = memfd_create("arguments", 0);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file)
    return;
  ctx_response_write(file, command + 1);
  char argument[32];
  snprintf(argument, sizeof argument, "@/proc/self/fd/%d", descriptor);
  if (fflush(file) == 0)
    execlp(command[0], command[0], argument, (char *)NULL);
  int error = errno;
  fclose(file);
  errno = error;
}

void ctx_become(char *const *command) {
  execvp(command[0], command);
  if (errno == E2BIG)
    exec_with_response_file(command);
  ctx_driver_fail("cannot run '%s': %s; `ctxsan doctor` checks the installation", command[0],
                  strerror(errno));
}
