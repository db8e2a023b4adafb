/* options.h: the values of the runtime's own options. They never change after start-up. */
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

struct ctx_options {
#define CTX_OPTION(kind, name, ...) ctx_option_##kind name;
#include "common/options/options.def"
};

extern struct ctx_options ctx_options;

#endif
