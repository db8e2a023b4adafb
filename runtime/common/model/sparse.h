/* sparse.h: the memory that a model's caller lends it, and a huge zeroed array that is made of it.
 *
 * The models are plain functions on plain data. They know neither the runtime nor malloc, so they
 * serve a running program and the replay of a trace alike. */
#ifndef CTX_COMMON_MODEL_SPARSE_H
#define CTX_COMMON_MODEL_SPARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ctx_pages_map and ctx_pages_unmap fit, and so do ctxsan_map and ctxsan_unmap. */
struct ctx_memory {
  void *(*map)(size_t size); /* Zeroed and aligned to 64 bytes, or null. Much is never touched. */
  void (*unmap)(void *pages, size_t size);
};

enum { CTX_SPARSE_PAGE = 1 << 18, CTX_SPARSE_CHAINS = 1 << 12 };

struct ctx_sparse_page {
  struct ctx_sparse_page *next;
  uint64_t number;
  _Alignas(64) char bytes[CTX_SPARSE_PAGE];
};

/* Starts zeroed. Threads may share one with no lock, and its bytes never move. */
struct ctx_sparse {
  struct ctx_sparse_page *chains[CTX_SPARSE_CHAINS];
};

void *ctx_sparse_find(struct ctx_sparse *sparse, const struct ctx_memory *memory, uint64_t offset);

/* The byte at an offset, or null if it is not quick to find. */
static inline void *ctx_sparse_peek(struct ctx_sparse *sparse, uint64_t offset) {
  uint64_t number = offset / CTX_SPARSE_PAGE;
  struct ctx_sparse_page *page =
      __atomic_load_n(&sparse->chains[number % CTX_SPARSE_CHAINS], __ATOMIC_ACQUIRE);
  return page && page->number == number ? page->bytes + offset % CTX_SPARSE_PAGE : NULL;
}

/* The byte at an offset; null if there is no memory for it. */
static inline void *ctx_sparse_at(struct ctx_sparse *sparse, const struct ctx_memory *memory,
                                  uint64_t offset) {
  void *byte = ctx_sparse_peek(sparse, offset);
  return __builtin_expect(byte != NULL, 1) ? byte : ctx_sparse_find(sparse, memory, offset);
}

void ctx_sparse_clear(struct ctx_sparse *sparse, const struct ctx_memory *memory);

#endif
