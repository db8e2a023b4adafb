/* glob.h: the patterns of suppressions, filters and --metrics. */
#ifndef CTX_COMMON_SUPPORT_GLOB_H
#define CTX_COMMON_SUPPORT_GLOB_H

#include <stdbool.h>

/* Whether a pattern with * and ? matches all of the text, or all of it up to a `stop` character. */
bool ctx_glob(const char *pattern, const char *text, char stop);

#endif
