/* loader.h: loads a client's library. It is here because a static executable must not even name
 * dlopen, and this folder is built for each kind of link. */
#ifndef CTX_INTERCEPTORS_LOADER_H
#define CTX_INTERCEPTORS_LOADER_H

#include <stdbool.h>

/* Returns null, or why not. A bare name is tried in the current folder before the search path. */
const char *ctx_load_library(const char *path, bool *was_loaded);

#endif
