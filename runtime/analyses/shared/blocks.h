/* blocks.h: what the analyses of heap blocks share. */
#ifndef CTX_ANALYSES_SHARED_BLOCKS_H
#define CTX_ANALYSES_SHARED_BLOCKS_H

#include "ctxsan/client.h"

#include <string.h>

/* A live block has a cell in a table that all threads share, until a newer block takes it. Unlike
 * a shadow, that costs a default run little address space. Blocks in one span never collide. */
enum { CTX_BLOCK_UNIT = 16, CTX_BLOCK_CELLS = 1 << 18 };

static inline uint32_t ctx_block_span(uintptr_t address) {
  return address / CTX_BLOCK_UNIT / CTX_BLOCK_CELLS;
}

static inline size_t ctx_block_index(uintptr_t address) {
  return (address / CTX_BLOCK_UNIT + (ctx_block_span(address) * CTXSAN_GOLDEN >> 14)) %
         CTX_BLOCK_CELLS;
}

/* Tells the blocks of one cell apart, and from those before a time unwatched. */
static inline uint32_t ctx_block_key(uintptr_t address, const uint32_t *gaps) {
  return ctx_block_span(address) + __atomic_load_n(gaps, __ATOMIC_RELAXED) * CTXSAN_GOLDEN;
}

/* Names one thread's time of being watched without a gap, and is never 0. What a row remembers
 * under another number is stale. */
static inline uint32_t ctx_new_epoch(void) {
  static uint32_t last;
  return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

/* The bracket that opens a C++ function's parameters; or the end of any other name. */
static inline const char *ctx_parameters_of(const char *name) {
  size_t depth = 0;
  for (const char *at = strrchr(name, ')'); at && at > name; at--)
    if (!(depth += (*at == ')') - (*at == '(')))
      return at;
  return name + strlen(name);
}

/* Equal for paths through the same places, as the steps of an unrolled loop are. Never 0. */
static inline uint64_t ctx_path_hash(const struct ctxsan_location *frames, size_t count) {
  uint64_t hash = 0;
  for (size_t i = 0; i < count; i++) {
    const uint64_t parts[] = {(uintptr_t)frames[i].function, frames[i].line, frames[i].column};
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
      hash = ((hash ^ hash >> 32) + parts[part]) * 0x9E3779B97F4A7C15;
  }
  return hash | 1;
}

/* A row to keep things under such a hash. It must count nothing, and so is in no profile. */
static inline void *ctx_hashed_row(struct ctxsan_self *self, uint64_t hash) {
  return ctxsan_row_at(self, (struct ctxsan_key){.earlier = (uint32_t)hash, .object = hash >> 32});
}

#endif
