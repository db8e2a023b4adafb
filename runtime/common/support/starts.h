/* starts.h: how a string starts. */
#ifndef CTX_COMMON_SUPPORT_STARTS_H
#define CTX_COMMON_SUPPORT_STARTS_H

#include <stdbool.h>
#include <string.h>

static inline bool ctx_starts_with(const char *text, const char *prefix) {
  return !strncmp(text, prefix, strlen(prefix));
}

/* Moves `*text` past the prefix, if it has that. */
static inline bool ctx_skip_start(const char **text, const char *prefix) {
  bool found = ctx_starts_with(*text, prefix);
  *text += found ? strlen(prefix) : 0;
  return found;
}

#endif
