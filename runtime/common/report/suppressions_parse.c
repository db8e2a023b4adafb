/* suppressions_parse.c: a rule is [ANALYSIS:][fun:|src:]PATTERN[:LINE], or an analysis alone.
 * Commas may list several analyses or patterns, which gives a rule for each pair. */
#include "common/report/suppressions.h"

#include "common/support/escape.h"
#include "common/support/nearest.h"

#include <string.h>

enum { FUN, SRC, KIND_COUNT };

static const char no_pattern[] = "a function, a file or * must follow the colon";

struct parser {
  struct ctx_arena *arena;
  const char **words; /* What may begin a rule: the kinds, then the analyses. */
  uint32_t word_count;
  struct ctx_suppressions *suppressions;
  uint32_t line;
};

static void list_words(struct parser *p, const char *const *other_analyses) {
  static const char *const built_in[] = {
      [FUN] = "fun",
      [SRC] = "src",
#define CTXSAN_ANALYSIS(identifier, name, ...) name,
#include "ctxsan/analyses.def"
  };
  for (size_t i = 0; i < sizeof built_in / sizeof *built_in; i++)
    *CTX_PUSH(p->arena, p->words, p->word_count) = built_in[i];
  for (; other_analyses && *other_analyses; other_analyses++)
    *CTX_PUSH(p->arena, p->words, p->word_count) = *other_analyses;
}

static uint32_t find_word(const struct parser *p, const char *word) {
  uint32_t i = 0;
  while (i < p->word_count && ctx_edit_distance(word, strlen(word), p->words[i]))
    i++;
  return i;
}

static const char *unknown(const struct parser *p, const char *what, const char *word,
                           uint32_t choices) {
  const char *nearest = ctx_nearest(word, strlen(word), p->words, choices);
  return ctx_arena_format(p->arena, "unknown %s '%s'; did you mean '%s'?", what,
                          ctx_printable(p->arena, word), ctx_printable(p->arena, nearest));
}

/* The first colon that is not part of a C++ name or of a Windows drive. */
static char *find_separator(char *text) {
  for (char *at = text; *at && !strchr("(<[", *at); at++) {
    if (at[0] == ':' && (at[1] == ':' || at[1] == '\\'))
      at++;
    else if (*at == ':')
      return at;
  }
  return NULL;
}

/* Cuts the word before the first separator off `*text`, or returns null if there is none. */
static char *take_word(char **text) {
  char *word = *text, *separator = find_separator(word);
  if (!separator)
    return NULL;
  *separator = '\0';
  *text = separator + 1;
  return ctx_text_unquote(word);
}

static bool follows(const char *text, const char *at, const char *word) {
  return (size_t)(at - text) >= strlen(word) && !memcmp(at - strlen(word), word, strlen(word));
}

/* Cuts off what comes before the first comma that is outside quotes and brackets. It skips empty
 * items, and returns null at the end. */
static char *take_item(char **text) {
  char *item = *text + strspn(*text, ", "), *at = item;
  for (int depth = 0; *at && (*at != ',' || depth || follows(item, at, "operator")); at++) {
    char *closing = strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
    at = closing ? closing : at;
    depth += !!strchr("(<[{", *at) - !!strchr(")>]}", *at);
  }
  *text = at + !!*at;
  *at = '\0';
  return at == item ? NULL : ctx_text_unquote(item);
}

/* Cuts off a final :NUMBER, and returns the number or 0. */
static uint32_t take_number(char *text) {
  char *colon = strrchr(text, ':');
  size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
  if (!digits || digits > 9 || colon[1 + digits])
    return 0;
  uint32_t number = 0;
  for (size_t i = 1; i <= digits; i++)
    number = number * 10 + (uint32_t)(colon[i] - '0');
  if (number)
    *colon = '\0';
  return number;
}

static char *normalize_pattern(char *pattern) {
  pattern = ctx_text_unquote(pattern);
  for (char *at = pattern; (at = strchr(at, '\\'));)
    *at = '/';
  /* Other sanitizers need anchors. Here a pattern always matches a whole name. */
  pattern += *pattern == '^';
  if (*pattern && pattern[strlen(pattern) - 1] == '$')
    pattern[strlen(pattern) - 1] = '\0';
  while (!strncmp(pattern, "./", 2) || !strncmp(pattern, "../", 3))
    pattern = strchr(pattern, '/') + 1;
  /* People write "wipe()" for a function, whatever its parameters. */
  char *last = strrchr(pattern, '(');
  if (last && (!strcmp(last, "()") || !strcmp(last, "(void)")) &&
      !follows(pattern, last, "operator"))
    *last = '\0';
  return ctx_text_unquote(pattern);
}

static const char *parse_pattern(const struct parser *p, char *text, uint32_t *kind,
                                 struct ctx_suppression *rule) {
  uint32_t last = take_number(text), before_last = last ? take_number(text) : 0;
  rule->line = before_last ? before_last : last; /* A column, as reports print it, is dropped. */
  char *rest = ctx_arena_string(p->arena, text, strlen(text));
  const char *word = take_word(&rest);
  if (word && find_word(p, word) < KIND_COUNT) {
    *kind = find_word(p, word);
    text = rest;
  } else if (word && *kind >= KIND_COUNT) {
    return unknown(p, "kind of pattern", word, KIND_COUNT);
  }
  rule->pattern = normalize_pattern(text);
  rule->functions = *kind != SRC && !rule->line;
  rule->files = *kind != FUN;
  if (!*rule->pattern)
    return no_pattern;
  if (strchr(rule->pattern, '"') && !strstr(rule->pattern, "operator"))
    return "a quote is not closed, or does not enclose the whole pattern";
  return rule->functions || rule->files ? NULL : "a line number goes with a file, not a function";
}

/* `word` is an analysis, a glob of them, or a kind. A kind holds for the patterns after it too. */
static const char *add_rules(const struct parser *p, const char *word, const char *patterns) {
  uint32_t found = find_word(p, word), kind = found, count = p->suppressions->count;
  if (found == p->word_count && !strchr(word, '*'))
    return unknown(p, "analysis", word, p->word_count);
  const char *analysis = found < KIND_COUNT ? "*" : found < p->word_count ? p->words[found] : word;
  char *rest = ctx_arena_string(p->arena, patterns, strlen(patterns));
  for (char *item; (item = take_item(&rest));) {
    struct ctx_suppression rule = {.analysis = analysis,
                                   .path_line = p->line,
                                   .written = ctx_arena_format(p->arena, "%s:%s", word, item)};
    const char *error = parse_pattern(p, item, &kind, &rule);
    if (error)
      return error;
    *CTX_PUSH(p->arena, p->suppressions->rules, p->suppressions->count) = rule;
  }
  return p->suppressions->count == count ? no_pattern : NULL;
}

static const char *not_a_rule(const struct parser *p, const char *text) {
  const char *nearest = ctx_nearest(text, strlen(text), p->words, p->word_count);
  return ctx_arena_format(p->arena, "'%s' is not a rule; write one such as '%s:PATTERN'",
                          ctx_printable(p->arena, text), ctx_printable(p->arena, nearest));
}

static const char *parse_line(const struct parser *p, char *text) {
  text = ctx_text_unquote(text);
  char *words = take_word(&text);
  bool is_bare = !words;
  const char *patterns = is_bare ? "*" : text, *error = NULL;
  words = is_bare ? text : words;
  if (!is_bare && !words[strspn(words, ", ")])
    return unknown(p, "analysis", words, p->word_count);
  for (const char *word; !error && (word = take_item(&words));) {
    uint32_t found = find_word(p, word);
    error = is_bare && (found < KIND_COUNT || found == p->word_count)
                ? not_a_rule(p, word)
                : add_rules(p, word, patterns);
  }
  return error;
}

const char *ctx_suppressions_parse(struct ctx_arena *arena, struct ctx_text *text,
                                   const char *const *other_analyses,
                                   struct ctx_suppressions *suppressions) {
  struct parser parser = {.arena = arena, .suppressions = suppressions};
  list_words(&parser, other_analyses);
  for (char *line; (line = ctx_text_line(text));) {
    parser.line = text->line;
    const char *error = parse_line(&parser, line);
    if (error)
      return ctx_arena_format(arena, "%u: %s", text->line, error);
  }
  return NULL;
}

const char *ctx_suppressions_load(struct ctx_arena *arena, const char *path,
                                  const char *const *other_analyses,
                                  struct ctx_suppressions *suppressions) {
  struct ctx_text text;
  const char *error = ctx_text_read(arena, path, &text);
  if (error)
    return ctx_arena_format(arena, "%s: %s", ctx_printable(arena, path), error);
  uint32_t first = suppressions->count;
  error = ctx_suppressions_parse(arena, &text, other_analyses, suppressions);
  for (uint32_t i = first; i < suppressions->count; i++)
    suppressions->rules[i].path = path;
  return error ? ctx_arena_format(arena, "%s:%s", ctx_printable(arena, path), error) : NULL;
}
