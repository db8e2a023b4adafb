/* settings.h: splits text such as "a=1:b=x,y c='two words'", as people type it. */
#ifndef CTX_COMMON_SUPPORT_SETTINGS_H
#define CTX_COMMON_SUPPORT_SETTINGS_H

#include "common/support/arena.h"

#include <stdbool.h>

#define CTX_SETTING_SEPARATORS " \t,:"

struct ctx_settings {
  struct ctx_arena *arena;
  const char *const *names;
  const char *const *kinds; /* A value of the kind "list" may have commas and spaces. */
  size_t count;
  /* Takes a value, which stays in the arena. Returns null, or what is wrong with it. */
  const char *(*set)(const struct ctx_settings *settings, const char *name, const char *value);
  void *values;        /* For `set`. */
  bool allows_unknown; /* `set` then gets other names too, and their values as lists. */
};

/* Both return null, or a message. The second sets `index` to the word's place among the valid. */
const char *ctx_settings_parse(const struct ctx_settings *settings, const char *text);
const char *ctx_choose(struct ctx_arena *arena, const char *what, const char *word, size_t length,
                       const char *const *valid, size_t count, size_t *index);

#endif
