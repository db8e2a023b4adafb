/* main.c: the compiler driver. Stock clang rejects -fsanitize=ctx, so this stands in front of it,
 * rewrites the flag and becomes clang. Its name says how:
 *
 *   clang, clang++, clang-N, clang++-N   the clang that CtxSan was built for
 *   flang, flang-new, flang-N            the flang of that LLVM
 *   clang-ctx, clang++-ctx, flang-ctx    the same, with -fsanitize=ctx implied
 *   ctxsan-launcher COMPILER ARG...      that compiler, which must be of the same version
 *   clang-scan-deps, clang-scan-deps-N   that LLVM's scanner, on a command for any of the above
 *   ctxsan-rustc, ctxsan-rust-linker     see rust.h
 *
 * A command with no flag of ours reaches the compiler untouched. */
#include "config.h"
#include "driver/exit.h"
#include "driver/request.h"
#include "driver/response_file.h"
#include "driver/rewrite.h"
#include "driver/rust.h"
#include "lib/process/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Any other compiler would crash on the plugin, or reject our options one by one. */
static void require_our_compiler(char *compiler, bool is_flang) {
  const char *ours = is_flang ? CTX_FLANG : CTX_CLANG;
  char *path = ctx_find_program(compiler);
  bool known = !path || ctx_same_file(path, ours) || ctx_same_file(path, "/proc/self/exe");
  free(path);
  if (known)
    return;
  int status;
  char *version = ctx_run_captured((char *[]){compiler, "--version", NULL}, &status);
  if (!strstr(version,
              is_flang ? " version " CTX_LLVM_MAJOR "." : "clang version " CTX_LLVM_MAJOR "."))
    ctx_driver_fail("-fsanitize=ctx needs %s " CTX_LLVM_MAJOR ", which '%s' is not; use %s",
                    is_flang ? "flang" : "clang", compiler, ours);
  free(version);
}

static void require_ignorelists(const struct ctx_words *paths) {
  for (size_t i = 0; i < paths->count; i++) {
    struct stat status;
    if (access(paths->items[i], R_OK) != 0)
      ctx_driver_fail("cannot read the ignore list '%s': %s", paths->items[i], strerror(errno));
    if (stat(paths->items[i], &status) == 0 && S_ISDIR(status.st_mode))
      ctx_driver_fail("cannot read the ignore list '%s': %s", paths->items[i], strerror(EISDIR));
  }
}

static void require_runtime(const char *target) {
  char *path = ctx_string_format("%s/%s/" CTX_RUNTIME_ARCHIVE, ctx_prefix(), target);
  if (access(path, R_OK) != 0)
    ctx_driver_fail("this CtxSan has no runtime for %s; %s", target,
                    ctx_word_after(target, "aarch64") ? "build it with -DCTXSAN_CROSS=aarch64"
                                                      : "build CtxSan on such a machine");
  free(path);
}

static char *stock_compiler(const char *name, bool is_flang) {
  if (!is_flang)
    return strstr(name, "++") ? CTX_CLANG "++" : CTX_CLANG;
  if (access(CTX_FLANG, X_OK) != 0)
    ctx_driver_fail("LLVM " CTX_LLVM_MAJOR
                    " has no flang here; on Debian, install flang-" CTX_LLVM_MAJOR);
  return CTX_FLANG;
}

/* Adds the command that does what `original` asks. `name` is the one by which it calls the driver,
 * or null if it calls a compiler. */
static void translate(struct ctx_words *command, char **original, const char *name) {
  bool is_flang = strstr(basename(original[0]), "flang") != NULL;
  ctx_words_add(command, name ? stock_compiler(name, is_flang) : original[0]);

  struct ctx_expansion line = {0};
  for (char **argument = original + 1; *argument; argument++)
    ctx_response_expand(&line, *argument);
  struct ctx_request request;
  ctx_request_parse(&request, &line.words, name && strstr(name, "-ctx"));
  request.is_flang = is_flang;
  if (request.error)
    ctx_driver_fail("%s", request.error);
  if (request.enabled && !name)
    require_our_compiler(original[0], request.is_flang);
  if (request.enabled && request.compiles)
    require_ignorelists(&request.ignorelists);
  if (request.cross && request.link != CTX_LINK_NONE)
    require_runtime(request.cross);

  if (request.mentioned)
    ctx_rewrite(command, &request, ctx_prefix());
  else if (line.consumed)
    ctx_words_add_all(command, &line.words);
  else
    for (char **argument = original + 1; *argument; argument++)
      ctx_words_add(command, *argument);
}

/* The scanner does not run the compiler whose command follows "--", but reads that as clang would.
 */
static void translate_scan(struct ctx_words *command, char **original, bool is_launched) {
  if (!is_launched && access(CTX_SCANNER, X_OK) != 0)
    ctx_driver_fail("LLVM " CTX_LLVM_MAJOR
                    " has no clang-scan-deps here, which CMake runs on C++20; "
                    "on Debian, install clang-tools-" CTX_LLVM_MAJOR);
  ctx_words_add(command, is_launched ? original[0] : CTX_SCANNER);
  char **next = original + 1;
  for (bool is_own = true; *next && is_own; next++) {
    ctx_words_add(command, *next);
    is_own = strcmp(*next, "--") != 0;
  }
  if (!*next)
    return;
  char *path = ctx_find_program(*next);
  translate(command, next, path && ctx_same_file(path, "/proc/self/exe") ? basename(*next) : NULL);
  free(path);
}

int main(int argc, char **argv) {
  const char *name = program_invocation_short_name;
  if (strcmp(name, basename(CTX_RUSTC_WRAPPER)) == 0)
    return ctx_wrap_rustc(argv + 1);
  if (strcmp(name, basename(CTX_RUST_LINKER)) == 0)
    return ctx_link_rust(argv + 1);
  bool is_launcher = strstr(name, "launcher") != NULL;
  if (is_launcher && (argc < 2 || argv[1][0] == '-'))
    ctx_driver_fail("usage: %s COMPILER [ARGUMENT...]", name);
  char **original = argv + is_launcher;
  struct ctx_words command = {0};
  if (strstr(basename(original[0]), basename(CTX_SCANNER)))
    translate_scan(&command, original, is_launcher);
  else
    translate(&command, original, is_launcher ? NULL : name);
  ctx_become(command.items);
}
