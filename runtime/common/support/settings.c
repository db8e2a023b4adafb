#include "common/support/settings.h"

#include "common/support/nearest.h"
#include "common/support/out.h"
#include "common/support/text.h"

#include <stdbool.h>
#include <string.h>

#define SPACES " \t"
#define SEPARATORS CTX_SETTING_SEPARATORS

const char *ctx_choose(struct ctx_arena *arena, const char *what, const char *word, size_t length,
                       const char *const *valid, size_t count, size_t *index) {
  for (*index = 0; *index < count; ++*index)
    if (strlen(valid[*index]) == length && !memcmp(valid[*index], word, length))
      return NULL;
  return ctx_arena_format(arena, "unknown %s '%s'; did you mean '%s'?", what,
                          ctx_arena_string(arena, word, length),
                          ctx_nearest(word, length, valid, count));
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

static bool starts_option(const char *text) {
  text += strcspn(text, SEPARATORS "=");
  return text[strspn(text, SPACES)] == '=';
}

/* A list goes on past commas and spaces, up to a colon or the next option. */
static size_t list_length(const char *value) {
  const char *end = value + strcspn(value, SEPARATORS);
  for (;;) {
    const char *next = end + strspn(end, SPACES ",");
    if (!*next || *next == ':' || starts_option(next))
      return (size_t)(end - value);
    end = next + strcspn(next, SEPARATORS);
  }
}

/* Sets the option at `*text`, and moves past it. */
static const char *parse_option(const struct ctx_settings *s, const char **text, bool is_first) {
  struct ctx_arena *arena = s->arena;
  const char *at = *text, *error;
  size_t length = strcspn(at, SEPARATORS "="), option;
  if (!length)
    return "'=' has no option's name before it";
  if ((error = ctx_choose(arena, "option", at, length, s->names, s->count, &option)) &&
      !s->allows_unknown)
    return starts_option(at) || is_first
               ? error
               : ctx_arena_format(arena, "%s (Quote a value that has spaces, commas or colons.)",
                                  error);
  const char *name = ctx_arena_string(arena, at, length);
  *text = at + length;
  if (!starts_option(at))
    return error ? NULL : ctx_arena_format(arena, "'%s' needs a value, as in %s=VALUE", name, name);

  at = strchr(at, '=') + 1;
  const char *value = at + strspn(at, SPACES);
  if (is_quote(*value)) {
    const char *close = strchr(value + 1, *value);
    if (!close)
      return ctx_arena_format(arena, "the value of '%s' has no closing quote", name);
    length = (size_t)(close - ++value);
    *text = close + 1;
  } else {
    length = value != at && starts_option(value)          ? 0
             : error || !strcmp(s->kinds[option], "list") ? list_length(value)
                                                          : strcspn(value, SEPARATORS);
    *text = value + length;
  }
  return s->set(s, name, ctx_arena_string(arena, value, length));
}

const char *ctx_settings_parse(const struct ctx_settings *s, const char *text) {
  struct ctx_text lines;
  const char *error = ctx_text_decode(s->arena, text, strlen(text), &lines);
  bool is_first = true;
  for (char *line; !error && (line = ctx_text_line(&lines));) {
    /* Files of environment variables often keep the quotes that a shell would remove. */
    const char *at = is_quote(*line) ? ctx_text_unquote(line) : line;
    for (; !error && *(at += strspn(at, SEPARATORS)); is_first = false)
      error = parse_option(s, &at, is_first);
  }
  return error;
}
