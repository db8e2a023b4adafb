/* cargo.c: `ctxsan cargo` runs Cargo with the driver in place of rustc and the linker (see
 * driver/rust.h), and in a target folder of its own. */
#include "config.h"
#include "ctxsan/abi.h"
#include "driver/request.h"
#include "driver/rewrite.h"
#include "driver/rust.h"
#include "lib/command/cli.h"
#include "lib/command/commands.h"
#include "lib/process/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct ctx_cli_option options[] = {{0}};

static const char usage[] =
    "Usage: ctxsan cargo [-fsanitize-ctx-FLAG...] [+TOOLCHAIN] COMMAND [ARG...]\n\n"
    "Runs a command of Cargo, such as build, run or test, with the crate and its dependencies\n"
    "instrumented. It builds under ctxsan/ in the target folder. The flags are the compiler's,\n"
    "and rustc must be one that uses LLVM " CTX_LLVM_MAJOR ".\n";

static const char examples[] = "  ctxsan cargo run --release -- input.txt\n"
                               "  ctxsan cargo -fsanitize-ctx-analyses=dead-store test\n";

struct invocation {
  struct ctx_words cargo; /* The command to run. */
  struct ctx_words flags; /* Ours. */
  const char *toolchain, *subcommand, *manifest, *folder, *target;
};

/* If `**next` is this option, takes its value, which may be the word after it. */
static bool take_value(char ***next, const char *option, const char **value) {
  const char *rest = ctx_word_after(**next, option);
  if (!rest || (*rest && *rest != '='))
    return false;
  if (!*rest && !(*next)[1])
    ctx_fail("%s needs a value", option);
  *value = *rest ? rest + 1 : *++*next;
  return true;
}

static bool takes_value(const char *option) {
  return ctx_word_in(option, "-C -F -Z -j -p --bench --bin --color --config --example --exclude "
                             "--features --jobs --message-format --package --profile --test");
}

/* Whether this word, and all after it, are for the program that Cargo runs. */
static bool ends_options(const struct invocation *call, const char *word) {
  return strcmp(word, "--") == 0 ||
         (*word != '-' && call->subcommand && ctx_word_in(call->subcommand, "run r"));
}

static void parse(struct invocation *call, char **next) {
  ctx_words_add(&call->cargo, "cargo");
  for (; *next && !ends_options(call, *next); next++) {
    if (ctx_word_after(*next, "-fsanitize-ctx")) {
      ctx_words_add(&call->flags, *next);
    } else if (take_value(&next, "--manifest-path", &call->manifest)) {
      ctx_words_addf(&call->cargo, "--manifest-path=%s", call->manifest);
    } else if (!take_value(&next, "--target-dir", &call->folder) &&
               !take_value(&next, "--target", &call->target)) {
      if (**next == '+' && call->cargo.count == 1)
        call->toolchain = *next;
      else if (**next != '-' && !call->subcommand)
        call->subcommand = *next;
      else if (takes_value(*next) && next[1])
        ctx_words_add(&call->cargo, *next++);
      ctx_words_add(&call->cargo, *next);
    }
  }
  for (; *next; next++)
    ctx_words_add(&call->cargo, *next);
  if (!call->subcommand)
    ctx_fail("cargo needs a command, such as build, run or test");
}

/* Returns what a program of the toolchain prints; or fails with its error. */
static char *ask(const struct invocation *call, const char *program, const char *const *arguments) {
  struct ctx_words command = {0};
  ctx_words_add(&command, program);
  if (call->toolchain)
    ctx_words_add(&command, call->toolchain);
  for (; *arguments; arguments++)
    ctx_words_add(&command, *arguments);
  int status;
  char *output = ctx_run_captured(command.items, &status);
  ctx_words_free(&command);
  const char *error = strstr(output, "error: ") ? strstr(output, "error: ") : output;
  if (status)
    ctx_fail("%s: %.*s", program, (int)strcspn(error, "\n"), error);
  return output;
}

/* What lies between `before` and one of `ends`; or "". */
static char *field(const char *text, const char *before, const char *ends) {
  const char *at = strstr(text, before);
  at = at ? at + strlen(before) : "";
  return ctx_string_format("%.*s", (int)strcspn(at, ends), at);
}

static void set(const char *variable, char *value) {
  setenv(variable, value, true);
  free(value);
}

/* The latest Rust that is known to use our LLVM, or null. */
static const char *matching_rust(void) {
  static const char *const releases[][2] = {
      {"19", "1.86"}, {"20", "1.90"}, {"21", "1.94"}, {"22", "1.95"}};
  for (size_t i = 0; i < sizeof releases / sizeof *releases; i++)
    if (strcmp(releases[i][0], CTX_LLVM_MAJOR) == 0)
      return releases[i][1];
  return NULL;
}

static _Noreturn void refuse_rust(const struct invocation *call, const char *release,
                                  const char *llvm) {
  const char *rust = matching_rust();
  char *remedy =
      rust ? ctx_string_format("Rust %s matches: run `rustup toolchain install %s`, and then "
                               "`ctxsan cargo +%s %s ...`",
                               rust, rust, rust, call->subcommand)
           : ctx_string_format("pick a Rust whose `rustc -vV` says so, with `ctxsan cargo +VERSION "
                               "%s ...`",
                               call->subcommand);
  ctx_fail("rustc %s uses LLVM %s, and this CtxSan is for LLVM " CTX_LLVM_MAJOR "; %s", release,
           llvm, remedy);
}

static void check_toolchain(const struct invocation *call) {
  const char *rustc = getenv("RUSTC");
  char *text = ask(call, rustc && *rustc ? rustc : "rustc", (const char *[]){"-vV", NULL});
  char *release = field(text, "release: ", "\n"), *llvm = field(text, "LLVM version: ", ".\n");
  if (strcmp(llvm, CTX_LLVM_MAJOR) != 0)
    refuse_rust(call, release, llvm);
  if (access(CTX_LLD, X_OK) != 0)
    ctx_fail(CTX_LLD " is needed to link Rust; on Debian, install lld-" CTX_LLVM_MAJOR);
  char *host = field(text, "host: ", "\n");
  if (call->target && strcmp(call->target, host) != 0)
    ctx_fail("cannot instrument for the target '%s', only for '%s'", call->target, host);
  set("CARGO_BUILD_TARGET", host);
  free(llvm);
  free(release);
  free(text);
}

static char *target_folder(const struct invocation *call) {
  if (call->folder) { /* The linker runs in other folders. */
    char *here = ctx_allocated(getcwd(NULL, 0));
    char *folder =
        ctx_string_format("%s/%s/ctxsan", *call->folder == '/' ? "/." : here, call->folder);
    free(here);
    return folder;
  }
  char *json =
      ask(call, "cargo",
          (const char *[]){"metadata", "--no-deps", "--format-version=1",
                           call->manifest ? "--manifest-path" : NULL, call->manifest, NULL});
  char *usual = field(json, "\"target_directory\":\"", "\"");
  if (!*usual || strchr(usual, '\\'))
    ctx_fail("cannot tell where Cargo's target folder is; name it with --target-dir");
  char *folder = ctx_string_format("%s/ctxsan", usual);
  free(usual);
  free(json);
  return folder;
}

static void add_time_of(struct ctx_words *facts, char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    ctx_fail("%s: %s", path, strerror(errno));
  ctx_words_addf(facts, "%s %lld.%ld", path, (long long)status.st_mtim.tv_sec,
                 status.st_mtim.tv_nsec);
  free(path);
}

static void set_pass_options(const struct ctx_words *flags) {
  struct ctx_request request;
  ctx_request_parse(&request, flags, true);
  if (request.error)
    ctx_fail("%s", request.error);
  struct ctx_words facts = {0}, lines = {0};
  for (size_t i = 0; i < request.ignorelists.count; i++) {
    char **list = &request.ignorelists.items[i], *path = realpath(*list, NULL);
    if (!path)
      ctx_fail("cannot read the ignore list '%s': %s", *list, strerror(errno));
    free(*list);
    *list = path;
    add_time_of(&facts, ctx_string_format("%s", path));
  }
  ctx_pass_options(&lines, &request);
  set(CTX_CARGO_OPTIONS, ctx_words_join(&lines, "\n"));

  ctx_words_add_all(&facts, &lines);
  add_time_of(&facts, ctx_string_format("%s/" CTX_PLUGIN, ctx_prefix()));
  add_time_of(&facts, ctx_string_format("%s/" CTX_RUNTIME_ARCHIVE, ctx_prefix()));
  char *all = ctx_words_join(&facts, "\n");
  set(CTX_CARGO_STAMP, ctx_string_format("%08x", ctxsan_symbol_hash(all)));
  free(all);
  ctx_words_free(&facts);
  ctx_words_free(&lines);
  ctx_request_free(&request);
}

/* A build that links nothing would otherwise look like a success. */
static int build(const struct invocation *call) {
  int status = ctx_run(call->cargo.items);
  const char *witness = getenv(CTX_CARGO_WITNESS);
  if (status == 0 && witness && access(witness, F_OK) != 0)
    ctx_fail("nothing was instrumented, since no program was linked; for a library, use "
             "'ctxsan cargo test' or build an example");
  return status;
}

int ctx_command_cargo(struct ctx_arena *arena, char **argv) {
  (void)arena;
  if (argv[1] && ctx_word_in(argv[1], "--help -h"))
    ctx_cli_next(&(struct ctx_cli){argv, options, usage, .examples = examples});
  struct invocation call = {0};
  parse(&call, argv + 1);
  set_pass_options(&call.flags);
  check_toolchain(&call);
  char *folder = target_folder(&call);
  setenv("CARGO_BUILD_BUILD_DIR", folder, true);
  set(CTX_CARGO_WITNESS, ctx_string_format("%s/.instrumented", folder));
  set("CARGO_TARGET_DIR", folder);
  set("RUSTC_WRAPPER", ctx_string_format("%s/" CTX_RUSTC_WRAPPER, ctx_prefix()));

  if (!ctx_word_in(call.subcommand, "build b") || ctx_words_contain(&call.cargo, "--help") ||
      ctx_words_contain(&call.cargo, "-h")) {
    execvp("cargo", call.cargo.items);
    ctx_fail("cannot run cargo: %s", strerror(errno));
  }
  int status = build(&call);
  ctx_words_free(&call.cargo);
  ctx_words_free(&call.flags);
  return status;
}
