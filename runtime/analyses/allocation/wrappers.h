/* wrappers.h: tells allocators, and the functions that wrap them, by their names. */
#ifndef CTX_ANALYSES_ALLOCATION_WRAPPERS_H
#define CTX_ANALYSES_ALLOCATION_WRAPPERS_H

#include "ctxsan/client.h"

/* Whether a block that comes of calling this symbol is the caller's, unlike one that fopen makes
 * for itself. A call through a pointer has the symbol "". */
bool ctx_allocates_for_caller(const char *callee);

/* Whether a context's blocks are those of a std::string, which libstdc++ may fill unseen. */
bool ctx_allocates_string(ctxsan_context context);

/* How many of a path's innermost frames are wrappers, such as xmalloc. */
size_t ctx_wrapper_frames(ctxsan_context context);

#endif
