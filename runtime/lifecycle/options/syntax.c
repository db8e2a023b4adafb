/* syntax.c: reads each kind of value. */
#include "lifecycle/options/syntax.h"

#include "common/support/out.h"
#include "common/support/settings.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define DIGITS "0123456789"

/* The kinds of options.def. The last two are the runtime's own. */
enum kind {
  KIND_flag = CTXSAN_OPTION_FLAG,
  KIND_count = CTXSAN_OPTION_COUNT,
  KIND_fraction = CTXSAN_OPTION_FRACTION,
  KIND_path = CTXSAN_OPTION_TEXT,
  KIND_list = CTXSAN_OPTION_LIST,
  KIND_pattern,
  KIND_recursion
};

struct ctx_option *ctx_option_named(const struct ctx_option_table *table, const char *name) {
  for (uint32_t i = 0; i < table->count; i++)
    if (!strcmp(table->options[i].declared.name, name))
      return &table->options[i];
  return NULL;
}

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

static const char *read_pattern(struct value value) {
  if (!*value.text)
    return "expected a path; /dev/null discards the profile";
  for (const char *at = value.text; (at = strchr(at, '%')); at += 2)
    if (!at[1] || !strchr("nphr%", at[1]))
      return "a % must be one of %n, %p, %h, %r and %%";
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

static const char *read_value(struct value value, enum kind kind, union ctx_option_value *out) {
  switch (kind) {
  case KIND_flag:
    return read_flag(value, &out->flag);
  case KIND_count:
    return read_count(value, &out->count);
  case KIND_fraction:
    return read_fraction(value, &out->fraction);
  case KIND_recursion:
    return read_recursion(value, &out->recursion);
  default: /* Whoever uses a list checks its items. */
    out->list = value.text;
    return kind == KIND_pattern ? read_pattern(value) : NULL;
  }
}

static const char *set(struct ctx_arena *arena, struct ctx_option *option, const char *text) {
  const struct ctxsan_client_option *is = &option->declared;
  struct value value = {arena, option->text = text, is->least,
                        is->greatest ? is->greatest : UINT32_MAX};
  const char *error = read_value(value, (enum kind)is->kind, &option->value);
  return error ? ctx_arena_format(arena, "%s=%s: %s", is->name, text, error) : NULL;
}

static const char *set_by_name(const struct ctx_settings *settings, const char *name,
                               const char *text) {
  struct ctx_option *option = ctx_option_named(settings->values, name);
  return option ? set(settings->arena, option, text) : NULL;
}

const char *ctx_options_parse(struct ctx_arena *arena, const char *text,
                              struct ctx_option_table *table, bool skips_unknown) {
  const char **names = CTX_NEW(arena, const char *, table->count);
  const char **kinds = CTX_NEW(arena, const char *, table->count);
  for (uint32_t i = 0; i < table->count; i++) {
    names[i] = table->options[i].declared.name;
    kinds[i] = table->options[i].declared.kind == CTXSAN_OPTION_LIST ? "list" : "";
  }
  return ctx_settings_parse(
      &(struct ctx_settings){arena, names, kinds, table->count, set_by_name, table, skips_unknown},
      text);
}

/* ---- Declaring ----------------------------------------------------------------------------- */

const char *ctx_options_declare(struct ctx_arena *arena, struct ctx_option_table *table,
                                struct ctxsan_client_option declared) {
  if (!*declared.name || strpbrk(declared.name, CTX_SETTING_SEPARATORS "='\""))
    return "its name must be one word";
  if (!declared.initial || !declared.help)
    return "it needs a default and help";
  if (ctx_option_named(table, declared.name))
    return "another option has that name";
  struct ctx_option *option = CTX_PUSH(arena, table->options, table->count);
  option->declared = declared;
  return set(arena, option, declared.initial);
}

void ctx_options_declare_built_in(struct ctx_arena *arena, struct ctx_option_table *table) {
#define DECLARE(kind, name, initial, least, greatest, help)                                        \
  {#name, (enum ctxsan_option_kind)KIND_##kind, initial, help, least, greatest},
  static const struct ctxsan_client_option built_in[] = {
#define CTX_OPTION DECLARE
#include "common/options/options.def"
#define CTX_OPTION DECLARE
#include "ctxsan/analyses.def"
  };
  for (size_t i = 0; i < COUNT(built_in); i++)
    ctx_options_declare(arena, table, built_in[i]);
}
