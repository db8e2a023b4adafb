#include "common/report/names.h"

#include "common/support/out.h"
#include "common/support/starts.h"

#include <string.h>

enum { SHORT_ARGUMENTS = 16, SHORT_NAME = 28 };

/* Just past the bracket that closes the one at `at`, or the end of the string. */
static const char *skip_brackets(const char *at) {
  size_t round = 0, angle = 0; /* Inside other brackets, < and > may be comparisons. */
  do {
    if (strchr("([{", *at))
      round++;
    else if (strchr(")]}", *at) && round)
      round--;
    else if (*at == '<' && !round)
      angle++;
    else if (*at == '>' && !round && angle)
      angle--;
  } while (*++at && (round || angle));
  return at;
}

/* The length of the operator's name at `at`, whose brackets and spaces are not syntax; or 0. */
static size_t operator_length(const char *at) {
  static const char *const symbols[] = {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<",
                                        ">>", "<=", ">=",  "->",  "<",   ">"};
  size_t length = strlen("operator");
  if (!ctx_starts_with(at, "operator"))
    return 0;
  if (at[length] == ' ')
    return length + strcspn(at + length, "(<");
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
    if (ctx_starts_with(at + length, symbols[i]))
      return length + strlen(symbols[i]);
  return 0;
}

static char *append(char *to, const char *text, size_t length) {
  return (char *)memcpy(to, text, length) + length;
}

/* Rust's <Type as Trait>::method becomes Type::method. */
static const char *without_trait(struct ctx_arena *arena, const char *name) {
  if (*name != '<')
    return name;
  const char *type = name + 1 + strspn(name + 1, "&"), *rest = skip_brackets(name);
  type += ctx_starts_with(type, "mut ") ? strlen("mut ") : 0;
  const char *end = type;
  while (end < rest && !ctx_starts_with(end, " as "))
    end = strchr("<([", *end) ? skip_brackets(end) : end + 1;
  return end < rest ? ctx_arena_format(arena, "%.*s%s", (int)(end - type), type, rest) : name;
}

/* Keeps template arguments of up to `kept` characters. */
static char *simplify(struct ctx_arena *arena, const char *name, size_t kept) {
  name = without_trait(arena, name);
  size_t length = strlen(name);
  if (!strchr(name, '(') && !strchr(name, '<')) /* Not C++, so its spaces mean nothing. */
    return ctx_arena_string(arena, name, length);
  char *simple = CTX_NEW(arena, char, length + 1), *to = simple;
  for (const char *at = name, *end; *at; at = end) {
    size_t operator_name = operator_length(at);
    end = operator_name ? at + operator_name : strchr("<([{", *at) ? skip_brackets(at) : at + 1;
    if (ctx_starts_with(at, "(anonymous namespace)::")) {
      end += strlen("::");
    } else if (ctx_starts_with(at, "::__cxx11::") || ctx_starts_with(at, "::__1::")) {
      end = strchr(at + strlen("::"), ':');
    } else if (*at == '(') { /* Qualifiers follow parameters, and then perhaps a local name. */
      static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
      for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        if (ctx_starts_with(end, qualifiers[i]))
          end += strlen(qualifiers[i]);
    } else if (*at == ' ') { /* What came before was the return type. */
      if (!strchr("<([", *end))
        to = simple;
    } else if (*at == '<' && (size_t)(end - at) > kept) {
      to = kept ? append(to, "<...>", strlen("<...>")) : to;
    } else if (!ctx_starts_with(at, "[abi:")) {
      to = append(to, at, (size_t)(end - at));
    }
  }
  *to = '\0';
  return to > simple ? simple : ctx_arena_string(arena, name, length);
}

char *ctx_plain_name(struct ctx_arena *arena, const char *name) { return simplify(arena, name, 0); }

/* What follows the first scope of a name, or null. */
static const char *after_scope(const char *at) {
  while (*at && !operator_length(at) && !ctx_starts_with(at, "::"))
    at = strchr("<({", *at) ? skip_brackets(at) : at + 1;
  return ctx_starts_with(at, "::") ? at + 2 : NULL;
}

const char *ctx_short_name(struct ctx_arena *arena, const char *name) {
  const char *shortened = simplify(arena, name, SHORT_ARGUMENTS);
  if (strlen(shortened) <= SHORT_NAME || ctx_starts_with(shortened, "std::"))
    return shortened;
  /* Keeps a class and its member, or a function and its lambda. */
  for (const char *rest;
       (rest = after_scope(shortened)) && after_scope(rest) && !strchr("{$'", *rest);)
    shortened = rest;
  return shortened;
}

bool ctx_is_library_name(const char *name) {
  name += *name == '<';
  return ctx_starts_with(name, "std::") || ctx_starts_with(name, "core::") ||
         ctx_starts_with(name, "alloc::");
}

const char *ctx_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash && slash[1] ? slash + 1 : path;
}

bool ctx_is_library_file(const char *path) {
  static const char *const folders[] = {"/include/c++/", "/lib/clang/",         "-linux-gnu/bits/",
                                        "/usr/include/", "/usr/local/include/", "/rustc/",
                                        "/rust/deps/",   "/.cargo/registry/",   "/rustlib/src/"};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    if (strstr(path, folders[i]))
      return true;
  return false;
}
