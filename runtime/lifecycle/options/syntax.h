/* syntax.h: CTXSAN_OPTIONS as people type it. These functions have no side effects.
 * Each returns null, or a message that says what is wrong. */
#ifndef CTX_LIFECYCLE_OPTIONS_SYNTAX_H
#define CTX_LIFECYCLE_OPTIONS_SYNTAX_H

#include "common/support/arena.h"
#include "core/base/options.h"

extern const char *const ctx_option_names[CTX_OPTION_COUNT];

/* Sets the options that the text names. Their strings stay in the arena. */
const char *ctx_options_parse(struct ctx_arena *arena, const char *text,
                              struct ctx_options *options);

/* Checks a value and stores it. A string is not copied. */
const char *ctx_options_set(struct ctx_arena *arena, struct ctx_options *options,
                            enum ctx_option_index option, const char *value);

/* Sets a bit for each of up to 64 names that the list has. */
const char *ctx_names_mask(struct ctx_arena *arena, const char *what, const char *list,
                           const char *const *names, size_t count, uint64_t *mask);

#endif
