#include "analyses/allocation/wrappers.h"

#include "analyses/shared/blocks.h"
#include "common/support/starts.h"

enum { DEEPEST_WRAPPER = 32 };

struct name {
  const char *begin, *end;
};

/* Less any underscores and digits at its end. */
static struct name trimmed(const char *begin, const char *end) {
  while (end > begin && (end[-1] == '_' || (end[-1] >= '0' && end[-1] <= '9')))
    end--;
  return (struct name){begin, end};
}

/* In either case. */
static bool ends_with(struct name name, const char *word) {
  size_t length = strlen(word);
  if ((size_t)(name.end - name.begin) < length)
    return false;
  for (const char *at = name.end - length; *word; at++, word++)
    if ((*at | ('a' - 'A')) != *word)
      return false;
  return true;
}

static bool is_allocator(const char *symbol) {
  static const char *const operators[] = {"_Znw", "_Zna", "operator new", "operator delete"};
  static const char *const endings[] = {"alloc",   "allocate", "memalign", "strdup",
                                        "strndup", "memdup",   "free"};
  static const char *const nouns[] = {"array", "memory", "mem", "bytes"};
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
    if (ctx_starts_with(symbol, operators[i]))
      return true;
  struct name name = trimmed(symbol, ctx_parameters_of(symbol));
  for (size_t i = 0; i < sizeof nouns / sizeof *nouns; i++)
    if (ends_with(name, nouns[i]))
      name = trimmed(symbol, name.end - strlen(nouns[i]));
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
    if (ends_with(name, endings[i]))
      return true;
  return strstr(symbol, "alloc_") && /* A template's name may be long. */
         (strstr(symbol, "malloc_") || strstr(symbol, "calloc_") || strstr(symbol, "realloc_"));
}

static bool is_of_string(const char *symbol) {
  return ctx_starts_with(symbol, "_ZNSt7__cxx1112basic_stringI");
}

bool ctx_allocates_for_caller(const char *callee) {
  return !*callee || is_allocator(callee) || strstr(callee, "__rust_") || is_of_string(callee);
}

bool ctx_allocates_string(ctxsan_context context) {
  struct ctxsan_location frames[DEEPEST_WRAPPER];
  size_t depth = ctxsan_path(context, frames, DEEPEST_WRAPPER);
  for (size_t i = 0; i < depth && i < DEEPEST_WRAPPER; i++)
    if (strstr(frames[i].file, "/bits/basic_string."))
      return true;
  return is_of_string(ctxsan_site_of(context).callee);
}

/* T<...>::T(...), in a header. A container from any library allocates for whoever makes one. */
static bool constructs_template(struct ctxsan_location frame) {
  const char *extension = strrchr(frame.file, '.');
  if (!extension || extension[1] != 'h')
    return false;
  const char *name = frame.function, *end = ctx_parameters_of(name), *word = name, *type = NULL;
  size_t depth = 0, length = 0;
  for (const char *at = name; at < end; at++) {
    if (*at == '<' && !depth++ && word) {
      type = word;
      length = at - word;
    } else if (*at == '>' && depth && !--depth) {
      word = NULL;
    } else if (!depth && (*at == ':' || *at == ' ')) {
      word = at + 1;
      if (type && at[-1] == ':' && !strncmp(word, type, length) && strchr("<([", word[length]))
        return true;
    }
  }
  return false;
}

/* A function with a loop around the call is where the blocks are wanted, whatever its name. */
size_t ctx_wrapper_frames(ctxsan_context context) {
  struct ctxsan_location frames[DEEPEST_WRAPPER];
  size_t depth = ctxsan_path(context, frames, DEEPEST_WRAPPER), count = 0;
  while (count + 1 < depth && count < DEEPEST_WRAPPER && is_allocator(frames[count].function))
    count++;
  for (size_t i = count; i + 1 < depth && i < DEEPEST_WRAPPER; i++)
    if (constructs_template(frames[i]) && !strstr(frames[i].file, "/c++/"))
      count = i + 1;
  for (; context; context = ctxsan_caller(context)) {
    size_t compiled = depth - ctxsan_path(ctxsan_caller(context), NULL, 0);
    if (compiled > count)
      break;
    if (ctxsan_site_of(context).is_in_loop)
      return compiled - 1;
  }
  return count;
}
