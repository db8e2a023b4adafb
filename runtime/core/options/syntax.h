/* syntax.h: CTXSAN_OPTIONS as people type it. These functions have no side effects.
 * Each returns null, or a message that says what is wrong. */
#ifndef CTX_CORE_OPTIONS_SYNTAX_H
#define CTX_CORE_OPTIONS_SYNTAX_H

#include "core/options/options.h"
#include "support/arena.h"

enum ctx_option_index {
#define CTX_OPTION(kind, name, ...) CTX_OPTION_##name,
#include "core/options/options.def"
  CTX_OPTION_COUNT
};

extern const char *const ctx_option_names[CTX_OPTION_COUNT];

/* Rewrites the text as name="value" pairs with valid names, which sanitizer_common can parse. */
const char *ctx_options_normalize(struct ctx_arena *arena, const char *text, const char **normal);

/* Checks a value and stores it. A string is not copied. */
const char *ctx_options_set(struct ctx_arena *arena, struct ctx_options *options,
                            enum ctx_option_index option, const char *value);

/* Sets a bit for each of up to 64 names that the list has. */
const char *ctx_names_mask(struct ctx_arena *arena, const char *what, const char *list,
                           const char *const *names, size_t count, uint64_t *mask);

#endif
