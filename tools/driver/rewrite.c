#include "driver/rewrite.h"

#include "config.h"
#include "ctxsan/dice.h"
#include "driver/clang_options.h"

#include <stdlib.h>
#include <unistd.h>

#define LINE_TABLES "-gline-tables-only"

/* By -Xclang, an option reaches neither the assembler nor the LTO linker, which lack the plugin. */
#define ADD_FOR_FRONTEND(command, request, ...)                                                    \
  (ctx_words_add(command, (request)->is_flang ? "-Xflang" : "-Xclang"),                            \
   ctx_words_addf(command, __VA_ARGS__))
/* Unlike -Wl, -Xlinker leaves the commas of a path alone; and unlike an input, it ignores -x. But
 * flang 19 does not have it. */
#define ADD_FOR_LINKER(command, request, ...)                                                      \
  ((request)->is_flang                                                                             \
       ? ctx_words_addf(command, "-Wl," __VA_ARGS__)                                               \
       : (ctx_words_add(command, "-Xlinker"), ctx_words_addf(command, __VA_ARGS__)))

/* What `ctxsan dice` wants to time in place of a profiled build, or null. */
static const char *resolutions(void) {
  const char *lines = getenv(CTXSAN_RESOLUTION_VARIABLE);
  return lines && *lines ? lines : NULL;
}

void ctx_pass_options(struct ctx_words *options, const struct ctx_request *request) {
  ctx_words_addf(options, "-ctxsan-hooks=%u", request->hooks);
  if (request->analyses.count) {
    char *list = ctx_words_join(&request->analyses, ",");
    ctx_words_addf(options, "-ctxsan-analyses=%s", list);
    free(list);
  }
  for (size_t i = 0; i < request->ignorelists.count; i++)
    ctx_words_addf(options, "-ctxsan-ignorelist=%s", request->ignorelists.items[i]);
  if (ctx_words_contain(&request->analyses, "trace"))
    ctx_words_add(options, "-ctxsan-keep-loops");
  if (ctx_words_contain(&request->analyses, "trace") && request->analyses.count == 1)
    ctx_words_add(options, "-ctxsan-inline-queue");
  struct ctx_words lines = {0};
  ctx_words_split(&lines, resolutions() ? resolutions() : "", "\n");
  for (size_t i = 0; i < lines.count; i++)
    ctx_words_addf(options, "-ctxsan-resolution=%s", lines.items[i]);
  ctx_words_free(&lines);
  if (request->lto)
    ctx_words_add(options, "-ctxsan-lto");
  ctx_words_add_all(options, &request->pass_options);
}

static void add_pass(struct ctx_words *command, const struct ctx_request *request,
                     const char *prefix) {
  ADD_FOR_FRONTEND(command, request, "-fpass-plugin=%s/" CTX_PLUGIN, prefix);
  /* Flang and LLVM 19 parse -mllvm before they load pass plugins, but after they load these. */
  ADD_FOR_FRONTEND(command, request, "-load");
  ADD_FOR_FRONTEND(command, request, "%s/" CTX_PLUGIN, prefix);
  struct ctx_words options = {0};
  ctx_pass_options(&options, request);
  for (size_t i = 0; i < options.count; i++) {
    ADD_FOR_FRONTEND(command, request, "-mllvm");
    ADD_FOR_FRONTEND(command, request, "%s", options.items[i]);
  }
  ctx_words_free(&options);
}

static bool is_profile_guided(const struct ctx_request *request) {
  static const char *const starts[] = {"-fprofile-use",         "-fprofile-generate",
                                       "-fprofile-sample-use",  "-fauto-profile",
                                       "-fcs-profile-generate", "-fdebug-info-for-profiling"};
  for (size_t i = 0; i < request->arguments.count; i++)
    for (size_t j = 0; j < sizeof starts / sizeof *starts; j++)
      if (ctx_word_after(request->arguments.items[i], starts[j]))
        return true;
  return false;
}

static void add_clang_flags(struct ctx_words *command, const struct ctx_request *request,
                            const char *prefix) {
  ctx_words_add(command, "--start-no-unused-arguments");
  /* With a prefix of /usr, -isystem would reorder the system's headers and break #include_next. */
  ctx_words_addf(command, "-idirafter%s/include", prefix);
  ctx_words_add(command, "-fdebug-info-for-profiling"); /* Keeps inlined frames' class names. */
  /* That flag would also make the inliner choose as it does with a profile. */
  if (!is_profile_guided(request)) {
    ADD_FOR_FRONTEND(command, request, "-mllvm");
    ADD_FOR_FRONTEND(command, request, "-enable-npm-pgo-inline-deferral=false");
  }
  ctx_words_add(command, "-fno-discard-value-names"); /* Names stack variables without -g. */
  /* This only makes clang mark where variables begin, as it does whenever it optimises. */
  if (!request->optimizes)
    ADD_FOR_FRONTEND(command, request, "-fsanitize-address-use-after-scope");
  for (size_t i = 0; i < request->ignorelists.count; i++)
    ADD_FOR_FRONTEND(command, request, "-fdepfile-entry=%s", request->ignorelists.items[i]);
}

/* To flang, a level such as our line tables overrides these flags wherever they stand. */
static bool asks_flang_for_debug_info(const struct ctx_request *request) {
  for (size_t i = 0; request->is_flang && i < request->arguments.count; i++)
    if (ctx_word_in(request->arguments.items[i],
                    "-g -gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5"))
      return true;
  return false;
}

/* These come first, so that the user's -g overrides our line tables. */
static void add_compile_flags(struct ctx_words *command, const struct ctx_request *request,
                              const char *prefix) {
  if (!request->is_flang)
    add_clang_flags(command, request, prefix);
  if (!resolutions())
    ctx_words_add(command, CTX_DEFINITION);
  if (!asks_flang_for_debug_info(request))
    ctx_words_add(command, LINE_TABLES);
  add_pass(command, request, prefix);
  if (!request->is_flang)
    ctx_words_add(command, "--end-no-unused-arguments");
}

static void add_user_arguments(struct ctx_words *command, const struct ctx_request *request,
                               size_t begin, size_t end) {
  bool needs_lines = request->enabled && request->compiles;
  bool is_value = false;
  for (size_t i = begin; i < end; i++) {
    const char *word = request->arguments.items[i];
    bool drops_lines = !is_value && ctx_word_in(word, "-g0 -ggdb0");
    ctx_words_add(command, needs_lines && drops_lines ? LINE_TABLES : word);
    is_value = !is_value && ctx_clang_takes_value(word);
  }
}

static void add_whole_archive(struct ctx_words *command, const struct ctx_request *request,
                              const char *prefix, const char *archive) {
  ctx_words_add(command, "-Wl,--push-state,--whole-archive");
  ADD_FOR_LINKER(command, request, "%s/%s", prefix, archive);
  ctx_words_add(command, "-Wl,--pop-state");
  /* A static link may end with -Bdynamic, as rustc's does, and must still meet no shared library.
   */
  ctx_words_addf(command, "-Wl,--push-state,%s,-lpthread,-ldl,-lm,--pop-state",
                 request->link == CTX_LINK_STATIC ? "-Bstatic" : "--as-needed");
}

static bool names_libc(const char *word) {
  struct ctx_words parts = {0};
  ctx_words_split(&parts, word, ",/");
  bool found = false;
  for (size_t i = 0; i < parts.count; i++)
    found |= ctx_word_in(parts.items[i], "-lc -l:libc.a libc.a libc.so");
  ctx_words_free(&parts);
  return found;
}

/* The runtime comes last: its malloc is weak, and must not keep the linker from taking the
 * program's own out of an archive. But it comes before libc, if only the command names that. */
static size_t place_of_runtime(const struct ctx_request *request) {
  const struct ctx_words *words = &request->arguments;
  if (request->link == CTX_LINK_SHARED ||
      !(ctx_words_contain(words, "-nodefaultlibs") || ctx_words_contain(words, "-nostdlib") ||
        ctx_words_contain(words, "-nolibc")))
    return words->count;
  size_t place = words->count;
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i];
    const char *value =
        ctx_clang_takes_value(word) && i + 1 < words->count ? words->items[i + 1] : NULL;
    if (value ? (ctx_word_in(word, "-l") && ctx_word_in(value, "c")) ||
                    (ctx_word_in(word, "-Xlinker") && names_libc(value))
              : names_libc(word))
      place = i;
    i += value != NULL;
  }
  return place;
}

static void add_link_flags(struct ctx_words *command, const struct ctx_request *request,
                           const char *prefix) {
  if (request->lto && !request->linker_chosen && access(CTX_LLVM_LIBDIR "/LLVMgold.so", R_OK) != 0)
    ctx_words_add(command, "-fuse-ld=lld");
  /* If an executable hid its runtime, its libraries would start a second one. */
  if (request->link == CTX_LINK_SHARED ||
      (request->link == CTX_LINK_DYNAMIC && request->limits_exports)) {
    ctx_words_add(command, "-Wl,--push-state,-Bdynamic");
    ADD_FOR_LINKER(command, request, "%s/" CTX_RUNTIME_SHARED, prefix);
    ctx_words_add(command, "-Wl,--pop-state");
    ADD_FOR_LINKER(command, request, "-rpath=%s/" CTX_LIB_DIR, prefix);
  } else if (request->link == CTX_LINK_STATIC) {
    add_whole_archive(command, request, prefix, CTX_RUNTIME_STATIC);
    ctx_words_addf(command, "@%s/" CTX_RUNTIME_STATIC_FLAGS, prefix);
  } else {
    add_whole_archive(command, request, prefix, CTX_RUNTIME_ARCHIVE);
    ADD_FOR_LINKER(command, request, "--dynamic-list=%s/" CTX_RUNTIME_EXPORTS, prefix);
  }
}

void ctx_rewrite(struct ctx_words *command, const struct ctx_request *request, const char *prefix) {
  if (request->enabled && request->compiles)
    add_compile_flags(command, request, prefix);
  size_t place = place_of_runtime(request);
  add_user_arguments(command, request, 0, place);
  char *cross = request->cross ? ctx_string_format("%s/%s", prefix, request->cross) : NULL;
  if (request->enabled && request->link != CTX_LINK_NONE && !resolutions())
    add_link_flags(command, request, cross ? cross : prefix);
  free(cross);
  add_user_arguments(command, request, place, request->arguments.count);
}
