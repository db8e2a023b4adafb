/* syntax.h: CTXSAN_OPTIONS as people type it.
 * A function that returns text returns null, or a message that says what is wrong. */
#ifndef CTX_LIFECYCLE_OPTIONS_SYNTAX_H
#define CTX_LIFECYCLE_OPTIONS_SYNTAX_H

#include "common/support/arena.h"
#include "core/base/options.h"
#include "ctxsan/client.h"

/* A member for each kind in options.def. */
union ctx_option_value {
  const char *list, *path, *pattern;
  ctx_option_count count;
  ctx_option_flag flag;
  ctx_option_fraction fraction;
  ctx_option_recursion recursion;
};

struct ctx_option {
  struct ctxsan_client_option declared;
  const char *text; /* As it was written. */
  union ctx_option_value value;
};

struct ctx_option_table {
  struct ctx_option *options;
  uint32_t count;
};

/* These add options, with their defaults: one, or those of options.def and analyses.def. */
const char *ctx_options_declare(struct ctx_arena *arena, struct ctx_option_table *table,
                                struct ctxsan_client_option declared);
void ctx_options_declare_built_in(struct ctx_arena *arena, struct ctx_option_table *table);

/* Sets the options that the text names. Their strings stay in the arena. */
const char *ctx_options_parse(struct ctx_arena *arena, const char *text,
                              struct ctx_option_table *table, bool skips_unknown);

/* Null if there is none. */
struct ctx_option *ctx_option_named(const struct ctx_option_table *table, const char *name);

/* Sets a bit for each of up to 64 names that the list has. */
const char *ctx_names_mask(struct ctx_arena *arena, const char *what, const char *list,
                           const char *const *names, size_t count, uint64_t *mask);

#endif
