/* names.h: readable forms of demangled names and paths. */
#ifndef CTX_COMMON_REPORT_NAMES_H
#define CTX_COMMON_REPORT_NAMES_H

#include "common/support/arena.h"

#include <stdbool.h>

/* The qualified name alone: no return type, template arguments, parameters or ABI tags. */
char *ctx_plain_name(struct ctx_arena *arena, const char *name);

/* The plain name with short template arguments kept, and outer scopes dropped if it is long. */
const char *ctx_short_name(struct ctx_arena *arena, const char *name);

const char *ctx_base_name(const char *path);

/* Whether a header belongs to the compiler, or to a library that is installed. */
bool ctx_is_library_file(const char *path);
/* The same of a function whose file is unknown. */
bool ctx_is_library_name(const char *name);

#endif
