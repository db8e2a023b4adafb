/* options.h: the values of CTXSAN_OPTIONS. They never change after start-up. */
#ifndef CTX_CORE_BASE_OPTIONS_H
#define CTX_CORE_BASE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* The type of each kind of option. No string is null. */
typedef const char *ctx_option_list, *ctx_option_pattern, *ctx_option_path;
typedef uint32_t ctx_option_count;
typedef bool ctx_option_flag;
typedef double ctx_option_fraction;
typedef enum { CTX_RECURSION_FOLD, CTX_RECURSION_KEEP } ctx_option_recursion;

enum ctx_option_index {
#define CTX_OPTION(kind, name, ...) CTX_OPTION_##name,
#include "common/options/options.def"
  CTX_OPTION_COUNT
};

struct ctx_options {
#define CTX_OPTION(kind, name, ...) ctx_option_##kind name;
#include "common/options/options.def"
  const char *texts[CTX_OPTION_COUNT]; /* As they were written. */
};

extern struct ctx_options ctx_options;

/* Stops the program at a mistake. */
void ctx_options_init(void);

/* Lists them, if `help` asks for that. The analyses must be known by then. */
void ctx_options_help(void);

/* An option's value as it was written; null if there is no such option. */
const char *ctx_option_text(const char *name);
bool ctx_option_is_on(const char *name);

#endif
