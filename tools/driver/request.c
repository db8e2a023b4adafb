#include "driver/request.h"

#include "config.h"
#include "driver/clang_options.h"
#include "driver/hooks.h"

#include <stdlib.h>
#include <string.h>

/* Each of these takes over malloc, the address space, the stack or the bytes before a function. */
static const char *const rivals[] = {
    "address",          "dataflow",      "hwaddress", "kcfi",   "kernel-address",
    "kernel-hwaddress", "kernel-memory", "leak",      "memory", "numerical",
    "realtime",         "safe-stack",    "scudo",     "thread", "type"};
enum { RIVAL_COUNT = sizeof rivals / sizeof *rivals };

struct parser {
  struct ctx_request *request;
  const char *language, *target, *word_size;
  bool rival_enabled[RIVAL_COUNT];
  bool links, stops, is_shared, is_static;
  bool analyses_given, emulates_tls;
  struct ctx_words events;
};

/* Passes on what is left of a -fsanitize= or -fno-sanitize= list without ctx. */
static void take_sanitizers(struct parser *parser, const char *option, const char *list,
                            bool enable) {
  struct ctx_request *request = parser->request;
  struct ctx_words names = {0}, others = {0};
  ctx_words_split(&names, list, ",");
  for (size_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    bool all = !enable && strcmp(name, "all") == 0;
    bool ours = strcmp(name, "ctx") == 0;
    if (ours || all)
      request->enabled = enable;
    if (ours)
      request->mentioned = true;
    else
      ctx_words_add(&others, name);
    for (size_t rival = 0; rival < RIVAL_COUNT; rival++)
      if (all || strcmp(name, rivals[rival]) == 0)
        parser->rival_enabled[rival] = enable;
  }
  if (others.count || !names.count) {
    char *rest = ctx_words_join(&others, ",");
    ctx_words_addf(&request->arguments, "%.*s%s", (int)(list - option), option, rest);
    free(rest);
  }
  ctx_words_free(&names);
  ctx_words_free(&others);
}

/* Returns whether `option` was one of the -fsanitize-ctx-* family. */
static bool take_own_option(struct parser *parser, const char *option) {
  struct ctx_request *request = parser->request;
  if (!ctx_word_after(option, "-fsanitize-ctx"))
    return false;
  request->mentioned = true;
  const char *list = ctx_word_after(option, "-fsanitize-ctx-analyses=");
  const char *events = ctx_word_after(option, "-fsanitize-ctx-events=");
  const char *file = ctx_word_after(option, "-fsanitize-ctx-ignorelist=");
  if (list) {
    parser->analyses_given = true;
    ctx_words_free(&request->analyses);
    ctx_words_split(&request->analyses, list, ", ");
  } else if (events && *events) {
    ctx_words_split(&parser->events, events, ", ");
  } else if (file && *file) {
    ctx_words_add(&request->ignorelists, file);
  } else if (!request->error) {
    request->error =
        ctx_string_format("unknown argument '%s'; CtxSan has "
                          "-fsanitize-ctx-analyses=LIST, -fsanitize-ctx-events=LIST and "
                          "-fsanitize-ctx-ignorelist=FILE",
                          option);
  }
  return true;
}

static void note_input(struct parser *parser, const char *path) {
  enum ctx_input kind = ctx_clang_input_kind(path, parser->language);
  parser->request->compiles |= kind == CTX_INPUT_SOURCE || kind == CTX_INPUT_HEADER;
  parser->links |= kind != CTX_INPUT_HEADER;
}

static void note_linker_arguments(struct parser *parser, const char *list) {
  struct ctx_words words = {0};
  ctx_words_split(&words, list, ",");
  for (size_t i = 0; i < words.count; i++) {
    parser->stops |= ctx_word_in(words.items[i], "-r -i -relocatable --relocatable");
    parser->is_shared |= ctx_word_in(words.items[i], "-shared --shared -Bshareable");
    parser->request->limits_exports |=
        strstr(words.items[i], "-version-script") || strstr(words.items[i], "-exclude-libs");
  }
  ctx_words_free(&words);
  parser->links = true;
}

static void note_option_with_value(struct parser *parser, const char *option, const char *value) {
  if (ctx_word_in(option, "-x --language"))
    parser->language = value;
  else if (ctx_word_in(option, "-Xlinker --for-linker"))
    note_linker_arguments(parser, value);
  else if (strcmp(option, "-target") == 0)
    parser->target = value;
  else if (strcmp(option, "-l") == 0)
    parser->links = true;
}

static void note_option(struct parser *parser, const char *option) {
  struct ctx_request *request = parser->request;
  static const char *const joined[][2] = {{"-x", "-x"},
                                          {"--language=", "-x"},
                                          {"-Wl,", "-Xlinker"},
                                          {"--target=", "-target"},
                                          {"-l", "-l"}};
  for (size_t i = 0; i < sizeof joined / sizeof *joined; i++)
    if (ctx_word_after(option, joined[i][0]))
      note_option_with_value(parser, joined[i][1], option + strlen(joined[i][0]));

  parser->stops |= ctx_clang_stops_before_link(option);
  parser->is_shared |= ctx_word_in(option, "-shared --shared");
  parser->is_static |= ctx_word_in(option, "-static --static -static-pie");
  if (ctx_word_after(option, "-fuse-ld=") || ctx_word_after(option, "--ld-path="))
    request->linker_chosen = true;
  else if (ctx_word_in(option, "-m16 -m32 -mx32 -m64"))
    parser->word_size = option;
  else if (ctx_word_in(option, "-femulated-tls -fno-emulated-tls"))
    parser->emulates_tls = !ctx_word_after(option, "-fno-");
  else if (ctx_word_in(option, "-flto -fno-lto") || ctx_word_after(option, "-flto="))
    request->lto = strcmp(option, "-fno-lto") != 0;
  else if ((ctx_word_after(option, "-O") && !ctx_word_after(option, "-ObjC")) ||
           ctx_word_after(option, "--optimize"))
    request->optimizes = !ctx_word_in(option, "-O0 --optimize=0");
}

/* CMake is given our flags as -DCTXSAN_FLAG_name="flag"; see cmake/HiddenFlags.cmake. */
static char *hidden_flag(const char *word) {
  const char *flag = ctx_word_after(word, "-DCTXSAN_FLAG_") ? strstr(word, "=\"-fsanitize") : NULL;
  return flag ? ctx_string_format("%.*s", (int)strlen(flag + 2) - 1, flag + 2) : NULL;
}

/* Takes one argument, with its value if that is the next word, and returns how many it took. */
static size_t take_argument(struct parser *parser, const char *word, const char *next) {
  struct ctx_request *request = parser->request;
  const char *enabled = ctx_word_after(word, "-fsanitize=");
  const char *disabled = ctx_word_after(word, "-fno-sanitize=");
  if (enabled || disabled) {
    take_sanitizers(parser, word, enabled ? enabled : disabled, enabled != NULL);
    return 1;
  }
  if (take_own_option(parser, word))
    return 1;
  if (strcmp(word, CTX_DEFINITION) == 0) /* It comes back if the code is instrumented. */
    return 1;
  if (next && strcmp(word, "-mllvm") == 0 && ctx_word_after(next, "-ctxsan-")) {
    ctx_words_add(&request->pass_options, next);
    return 2;
  }

  ctx_words_add(&request->arguments, word);
  if (ctx_clang_takes_value(word)) {
    /* With no value it would take the first word that we append. */
    parser->stops |= !next;
    if (!next)
      return 1;
    ctx_words_add(&request->arguments, next);
    note_option_with_value(parser, word, next);
    return 2;
  }
  if (word[0] == '-' && word[1])
    note_option(parser, word);
  else if (word[0])
    note_input(parser, word);
  return 1;
}

/* The checks return an error, or null. */
static char *check_rivals(const struct parser *parser) {
  if (parser->emulates_tls)
    return ctx_string_format("invalid argument '-fsanitize=ctx' not allowed with '-femulated-tls'; "
                             "its hooks need native thread-local storage");
  for (size_t i = 0; i < RIVAL_COUNT; i++)
    if (parser->rival_enabled[i])
      return ctx_string_format("invalid argument '-fsanitize=ctx' not allowed with "
                               "'-fsanitize=%s'; make a build for each",
                               rivals[i]);
  return NULL;
}

/* Our name for a target, or null if it is not supported. */
static const char *known_target(const char *triple) {
  const char *system = strstr(triple, "-linux");
  if (!system || !ctx_word_in(system, "-linux -linux-gnu"))
    return NULL;
  if (ctx_word_after(triple, "x86_64-") || ctx_word_after(triple, "amd64-"))
    return "x86_64-linux-gnu";
  if (ctx_word_after(triple, "aarch64-") || ctx_word_after(triple, "arm64-"))
    return "aarch64-linux-gnu";
  return NULL;
}

static char *check_target(const struct parser *parser) {
  const char *unsupported = NULL, *target = parser->target ? known_target(parser->target) : NULL;
  if (target && !ctx_word_after(target, CTX_PROCESSOR))
    parser->request->cross = target;
  if (parser->word_size && strcmp(parser->word_size, "-m64") != 0)
    unsupported = parser->word_size;
  else if (parser->target && !target)
    unsupported = parser->target;
  if (!unsupported)
    return NULL;
  return ctx_string_format("unsupported option '-fsanitize=ctx' for target '%s'; CtxSan runs on "
                           "x86_64-linux-gnu and aarch64-linux-gnu",
                           unsupported);
}

static char *choose_hooks(const struct parser *parser) {
  struct ctx_request *request = parser->request;
  if (parser->analyses_given && !request->analyses.count)
    return ctx_string_format("-fsanitize-ctx-analyses needs a list, such as dead-store");
  char *error = ctx_hooks_for_events(&parser->events, &request->hooks);
  return error ? error : ctx_hooks_for_analyses(&request->analyses, &request->hooks);
}

static enum ctx_link link_kind(const struct parser *parser) {
  if (parser->stops || !parser->links)
    return CTX_LINK_NONE;
  if (parser->is_shared)
    return CTX_LINK_SHARED;
  return parser->is_static ? CTX_LINK_STATIC : CTX_LINK_DYNAMIC;
}

void ctx_request_parse(struct ctx_request *request, const struct ctx_words *line, bool implied) {
  *request = (struct ctx_request){.mentioned = implied, .enabled = implied};
  struct parser parser = {.request = request};
  size_t i = 0;
  while (i < line->count && strcmp(line->items[i], "--") != 0) {
    char *flag = hidden_flag(line->items[i]);
    i += take_argument(&parser, flag ? flag : line->items[i], flag ? NULL : line->items[i + 1]);
    free(flag);
  }
  /* Only inputs follow "--". It is dropped, so that the runtime's options can come after them. */
  while (++i < line->count) {
    const char *path = line->items[i];
    ctx_words_addf(&request->arguments, "%s%s", path[0] == '-' && path[1] ? "./" : "", path);
    note_input(&parser, path);
  }
  request->link = link_kind(&parser);

  if (request->enabled && !request->error)
    request->error = check_rivals(&parser);
  if (request->enabled && !request->error)
    request->error = check_target(&parser);
  if (request->enabled && !request->error)
    request->error = choose_hooks(&parser);
  ctx_words_free(&parser.events);
}

void ctx_request_free(struct ctx_request *request) {
  ctx_words_free(&request->arguments);
  ctx_words_free(&request->analyses);
  ctx_words_free(&request->ignorelists);
  ctx_words_free(&request->pass_options);
  free(request->error);
}
