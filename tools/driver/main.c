/* main.c: the compiler driver. Stock clang rejects -fsanitize=ctx, so this stands in front of it,
 * rewrites the flag and becomes clang. Its name says how:
 *
 *   clang, clang++, clang-N, clang++-N   the clang that CtxSan was built for
 *   clang-ctx, clang++-ctx               the same, with -fsanitize=ctx implied
 *   ctxsan-launcher COMPILER ARG...      that compiler, which must be of the same version
 *
 * A command with no flag of ours reaches the compiler untouched. */
#include "config.h"
#include "driver/process.h"
#include "driver/request.h"
#include "driver/response_file.h"
#include "driver/rewrite.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((format(printf, 1, 2))) static _Noreturn void fail(const char *format, ...) {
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

static _Noreturn void become(char *const *command) {
  execvp(command[0], command);
  if (errno == E2BIG)
    exec_with_response_file(command);
  fail("cannot run '%s': %s; `ctxsan doctor` checks the installation", command[0], strerror(errno));
}

/* Any other compiler would crash on the plugin, or reject our options one by one. */
static void require_our_clang(char *compiler) {
  char *path = ctx_find_program(compiler);
  bool known = !path || ctx_same_file(path, CTX_CLANG) || ctx_same_file(path, "/proc/self/exe");
  free(path);
  if (known)
    return;
  int status;
  char *version = ctx_run_captured((char *[]){compiler, "--version", NULL}, &status);
  if (!strstr(version, "clang version " CTX_LLVM_MAJOR "."))
    fail("-fsanitize=ctx needs clang " CTX_LLVM_MAJOR ", which '%s' is not; use " CTX_CLANG,
         compiler);
  free(version);
}

static void require_ignorelists(const struct ctx_words *paths) {
  for (size_t i = 0; i < paths->count; i++) {
    struct stat status;
    if (access(paths->items[i], R_OK) != 0)
      fail("cannot read the ignore list '%s': %s", paths->items[i], strerror(errno));
    if (stat(paths->items[i], &status) == 0 && S_ISDIR(status.st_mode))
      fail("cannot read the ignore list '%s': %s", paths->items[i], strerror(EISDIR));
  }
}

int main(int argc, char **argv) {
  const char *name = program_invocation_short_name;
  bool is_launcher = strstr(name, "launcher") != NULL;
  if (is_launcher && (argc < 2 || argv[1][0] == '-'))
    fail("usage: %s COMPILER [ARGUMENT...]", name);
  char **original = argv + is_launcher;
  bool implied = !is_launcher && strstr(name, "-ctx");
  if (!is_launcher)
    original[0] = strstr(name, "++") ? CTX_CLANG "++" : CTX_CLANG;

  struct ctx_expansion line = {0};
  for (char **argument = original + 1; *argument; argument++)
    ctx_response_expand(&line, *argument);
  struct ctx_request request;
  ctx_request_parse(&request, &line.words, implied);
  if (!request.mentioned && !line.consumed)
    become(original);
  if (request.error)
    fail("%s", request.error);

  struct ctx_words command = {0};
  ctx_words_add(&command, original[0]);
  if (!request.mentioned) {
    ctx_words_add_all(&command, &line.words);
    become(command.items);
  }
  if (request.enabled && is_launcher)
    require_our_clang(original[0]);
  if (request.enabled && request.compiles)
    require_ignorelists(&request.ignorelists);
  char *prefix = ctx_find_prefix();
  if (!prefix)
    fail("cannot find where CtxSan is installed: /proc/self/exe: %s", strerror(errno));
  ctx_rewrite(&command, &request, prefix);
  become(command.items);
}
