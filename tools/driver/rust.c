#include "driver/rust.h"

#include "config.h"
#include "ctxsan/abi.h"
#include "driver/exit.h"
#include "driver/request.h"
#include "driver/response_file.h"
#include "driver/rewrite.h"
#include "lib/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The word after the last `option` that it starts with `key`, less that key; or null. */
static const char *value_of(char *const *words, const char *option, const char *key) {
  const char *value = NULL;
  for (; words[0] && words[1]; words++)
    if (strcmp(words[0], option) == 0 && ctx_word_after(words[1], key))
      value = words[1] + strlen(key);
  return value;
}

static bool links(char *const *words) {
  for (; *words; words++)
    if (strcmp(*words, "--test") == 0 ||
        (words[1] && strcmp(*words, "--crate-type") == 0 && !ctx_word_in(words[1], "lib rlib")))
      return true;
  return false;
}

/* Cargo knows nothing of what a wrapper adds, but watches the variables that a .d file names. */
static void depend_on_stamp(char *const *original) {
  const char *folder = value_of(original, "--out-dir", ""), *stamp = getenv(CTX_CARGO_STAMP);
  const char *crate = value_of(original, "--crate-name", "");
  const char *extra = value_of(original, "-C", "extra-filename=");
  if (!folder || !crate || !stamp)
    return;
  char *path = ctx_string_format("%s/%s%s.d", folder, crate, extra ? extra : "");
  FILE *file = fopen(path, "a");
  if (!file || fprintf(file, "\n# env-dep:" CTX_CARGO_STAMP "=%s\n", stamp) < 0 || fclose(file))
    ctx_driver_fail("cannot write '%s': %s", path, strerror(errno));
  free(path);
}

int ctx_wrap_rustc(char **original) {
  if (!*original)
    ctx_driver_fail("this is for `ctxsan cargo` to run");
  if (!value_of(original, "--target", ""))
    ctx_become(original);
  struct ctx_words command = {0};
  for (char **word = original; *word; word++)
    ctx_words_add(&command, *word);
  ctx_words_add(&command, "-Clinker-plugin-lto");
  ctx_words_add(&command, "-Clinker-flavor=gcc");
  ctx_words_addf(&command, "-Clinker=%s/" CTX_RUST_LINKER, ctx_prefix());
  /* Line tables alone would leave inlined functions without their modules. */
  const char *debug = value_of(original, "-C", "debuginfo=");
  if ((!debug || !ctx_word_in(debug, "2 full")) && !ctx_words_contain(&command, "-Cdebuginfo=2") &&
      !ctx_words_contain(&command, "-g"))
    ctx_words_add(&command, "-Cdebuginfo=1");
  if (!links(original))
    ctx_become(command.items);
  int status = ctx_run(command.items);
  if (status == 0)
    depend_on_stamp(original);
  ctx_words_free(&command);
  return status;
}

/* Looks for the two marks that stand before an instrumented function. */
static bool has_instrumented_code(const char *path) {
  FILE *file = fopen(path, "r");
  uint64_t older = 0, newer = 0;
  bool found = false;
  for (int byte; file && !found && (byte = getc_unlocked(file)) != EOF;) {
    older = older >> 8 | newer << 56;
    newer = newer >> 8 | (uint64_t)byte << 56;
    found = older == newer && (uint32_t)newer == CTXSAN_MARK_MAGIC;
  }
  if (file)
    fclose(file);
  return found;
}

static void link_command(struct ctx_words *command, const struct ctx_words *line) {
  struct ctx_request request;
  ctx_request_parse(&request, line, true);
  if (request.error)
    ctx_driver_fail("%s", request.error);
  request.compiles = false;
  ctx_words_add(command, CTX_CLANG);
  ctx_rewrite(command, &request, ctx_prefix());
  ctx_words_add(command, "-fuse-ld=lld");
  ctx_words_add(command, "--ld-path=" CTX_LLD);
  ctx_words_add(command, "-Xlinker");
  ctx_words_addf(command, "--load-pass-plugin=%s/" CTX_PLUGIN, ctx_prefix());
  /* At this level, lld's own pipeline has no place for a plugin. SROA removes the stack slots
   * through which rustc passes every value, whose dead stores would bury the program's. */
  for (size_t i = 0; i < line->count; i++)
    if (strstr(line->items[i], "-plugin-opt=O0")) {
      ctx_words_add(command, "-Xlinker");
      ctx_words_add(command, "--lto-newpm-passes=function(sroa),ctxsan-unoptimized");
    }
  ctx_request_free(&request);
}

int ctx_link_rust(char **arguments) {
  const char *options = getenv(CTX_CARGO_OPTIONS);
  if (!options || !getenv(CTX_CARGO_WITNESS))
    ctx_driver_fail("this is for `ctxsan cargo` to run");
  setenv(CTXSAN_PASS_OPTIONS_VARIABLE, options, true);
  const char *witness = getenv(CTX_CARGO_WITNESS);
  struct ctx_expansion line = {0};
  for (; *arguments; arguments++)
    ctx_response_expand(&line, *arguments);
  const char *output = line.words.count ? value_of(line.words.items, "-o", "") : NULL;
  if (!output)
    ctx_driver_fail("rustc named no output file");

  struct ctx_words command = {0};
  link_command(&command, &line.words);
  int status = ctx_run(command.items);
  if (status == 0 && !has_instrumented_code(output)) {
    unlink(output);
    ctx_driver_fail("nothing in '%s' was instrumented; an ignore list, or a flag that sets the "
                    "linker's passes, may have left out every function",
                    output);
  }
  if (status == 0 && witness)
    close(creat(witness, 0666));
  ctx_words_free(&command);
  ctx_words_free(&line.words);
  return status;
}
