/* pool.h: zeroed memory that is never freed. Threads and signal handlers may share a pool. */
#ifndef CTX_CORE_BASE_POOL_H
#define CTX_CORE_BASE_POOL_H

#include <stddef.h>

struct ctx_pool {
  struct ctx_pool_block *block;
};

/* Aligned to 8 bytes; null if the system has no memory left. */
void *ctx_pool_take(struct ctx_pool *pool, size_t size);

/* The same, for what the program cannot go on without: it falls back on a reserve. */
void *ctx_pool_require(struct ctx_pool *pool, size_t size);

#endif
