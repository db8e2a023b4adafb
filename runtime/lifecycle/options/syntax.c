/* syntax.c: reads each kind of value. */
#include "lifecycle/options/syntax.h"

#include "common/support/out.h"
#include "common/support/settings.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define DIGITS "0123456789"

const char *const ctx_option_names[CTX_OPTION_COUNT] = {
#define CTX_OPTION(kind, name, ...) #name,
#include "common/options/options.def"
};

static const char *const kinds[CTX_OPTION_COUNT] = {
#define CTX_OPTION(kind, ...) #kind,
#include "common/options/options.def"
};

struct value {
  struct ctx_arena *arena;
  const char *text;
  uint32_t least, greatest;
};

const char *ctx_names_mask(struct ctx_arena *arena, const char *what, const char *list,
                           const char *const *names, size_t count, uint64_t *mask) {
  *mask = 0;
  while (*(list += strspn(list, CTX_SETTING_SEPARATORS))) {
    size_t length = strcspn(list, CTX_SETTING_SEPARATORS), index;
    const char *error = ctx_choose(arena, what, list, length, names, count, &index);
    if (error)
      return error;
    *mask |= (uint64_t)1 << index;
    list += length;
  }
  return NULL;
}

/* Whoever uses a list checks its items. */
static const char *read_list(struct value value, ctx_option_list *out) {
  *out = value.text;
  return NULL;
}

static const char *read_path(struct value value, ctx_option_path *out) {
  *out = value.text;
  return NULL;
}

static const char *read_pattern(struct value value, ctx_option_pattern *out) {
  if (!*value.text)
    return "expected a path; /dev/null discards the profile";
  for (const char *at = value.text; (at = strchr(at, '%')); at += 2)
    if (!at[1] || !strchr("nphr%", at[1]))
      return "a % must be one of %n, %p, %h, %r and %%";
  *out = value.text;
  return NULL;
}

static const char *read_count(struct value value, ctx_option_count *out) {
  const char *at = value.text;
  uint64_t count = 0;
  for (; *at && strchr(DIGITS, *at) && count <= value.greatest; at++)
    count = count * 10 + (uint64_t)(*at - '0');
  if (at == value.text || *at || count < value.least || count > value.greatest)
    return ctx_arena_format(value.arena, "expected a whole number from %u to %u", value.least,
                            value.greatest);
  *out = (uint32_t)count;
  return NULL;
}

static const char *read_word(struct value value, const char *const *words, size_t count,
                             size_t *index) {
  return ctx_choose(value.arena, "value", value.text, strlen(value.text), words, count, index);
}

static const char *read_flag(struct value value, ctx_option_flag *out) {
  static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
  size_t index;
  const char *error = read_word(value, words, COUNT(words), &index);
  *out = index % 2;
  return error && strspn(value.text, DIGITS) == strlen(value.text) ? "expected 0 or 1" : error;
}

static const char *read_recursion(struct value value, ctx_option_recursion *out) {
  static const char *const words[] = {[CTX_RECURSION_FOLD] = "fold", [CTX_RECURSION_KEEP] = "keep"};
  size_t index;
  const char *error = read_word(value, words, COUNT(words), &index);
  *out = (ctx_option_recursion)index;
  return error;
}

/* Appends digits to a number, and returns how many there were. */
static int take_digits(const char **at, double *number) {
  int count = 0;
  for (; **at && strchr(DIGITS, **at); count++)
    *number = *number * 10 + (*(*at)++ - '0');
  return count;
}

/* Not strtod, which would follow the locale of a host that loads us late. */
static const char *read_fraction(struct value value, ctx_option_fraction *out) {
  const char *at = value.text;
  double digits = 0, shift = 0, scale = 1;
  int count = take_digits(&at, &digits);
  if (*at == '.') {
    at++;
    count += (int)(shift = take_digits(&at, &digits));
  }
  if ((*at == 'e' || *at == 'E') && at[1] == '-' && strspn(at + 2, DIGITS)) {
    double exponent = 0;
    at += 2;
    take_digits(&at, &exponent);
    shift += exponent;
  }
  if (*at == '%') {
    at++;
    shift += 2;
  }
  for (int i = 0; i < shift && i <= __DBL_MAX_10_EXP__; i++)
    scale *= 10;
  *out = digits / scale;
  return count && !*at && *out <= 1 ? NULL : "expected a number from 0 to 1, such as 0.01 or 1e-6";
}

const char *ctx_options_set(struct ctx_arena *arena, struct ctx_options *options,
                            enum ctx_option_index option, const char *value) {
  const char *error = NULL;
  options->texts[option] = value;
  switch (option) {
#define CTX_OPTION(kind, name, initial, least, greatest, help)                                     \
  case CTX_OPTION_##name:                                                                          \
    error = read_##kind((struct value){arena, value, least, greatest}, &options->name);            \
    break;
#include "common/options/options.def"
  case CTX_OPTION_COUNT:
    break;
  }
  return error ? ctx_arena_format(arena, "%s=%s: %s", ctx_option_names[option], value, error)
               : NULL;
}

static const char *set(const struct ctx_settings *settings, size_t index, const char *value) {
  return ctx_options_set(settings->arena, settings->values, (enum ctx_option_index)index, value);
}

const char *ctx_options_parse(struct ctx_arena *arena, const char *text,
                              struct ctx_options *options) {
  return ctx_settings_parse(
      &(struct ctx_settings){arena, ctx_option_names, kinds, CTX_OPTION_COUNT, set, options}, text);
}
