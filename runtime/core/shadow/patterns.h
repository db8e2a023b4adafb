/* patterns.h: the handles of a word whose bytes were last used by different contexts.
 *
 * The planes of narrow units take ten times the memory of the data, and one narrow field in each
 * object touches all their pages. But the objects of a heap have few different histories. So in a
 * page of small blocks a narrow access keeps the class of 8-byte units, and its word's entry names
 * a pattern: a handle for each byte, stored once for all the words that have it. That is slower, so
 * a page that proves hot is spread over the planes after all.
 *
 * Invariant: a pattern never changes or goes. An entry is replaced atomically, so threads that use
 * neighbouring bytes still need no lock. */
#ifndef CTX_CORE_SHADOW_PATTERNS_H
#define CTX_CORE_SHADOW_PATTERNS_H

#include "core/contexts/counts.h"
#include "core/shadow/shadow.h"

/* Patterns have handles of their own, among those that lead to no frame. So an access to a whole
 * word pairs with one as with any context, and only the profile takes the count apart. */
enum { CTX_FIRST_PATTERN = 1 << 16, CTX_MOST_PATTERNS = CTX_FIRST_HANDLE - CTX_FIRST_PATTERN };

CTX_INLINE bool ctx_is_pattern(uint32_t handle) {
  return handle - CTX_FIRST_PATTERN < CTX_MOST_PATTERNS;
}

typedef uint32_t ctx_pattern __attribute__((ext_vector_type(8)));
extern CTX_HIDDEN ctx_pattern *ctx_patterns;

CTX_INLINE uint32_t ctx_pattern_handle(uint32_t pattern, unsigned byte) {
  return ((const uint32_t *)&ctx_patterns[pattern - CTX_FIRST_PATTERN])[byte];
}

/* The handle of a byte that has this class. */
CTX_INLINE uint32_t ctx_handle_of(struct ctx_chunk *chunk, enum ctx_side side, unsigned class,
                                  uint64_t offset) {
  uint32_t entry = *ctx_handle_at(chunk, side, class, offset);
  return CTX_UNLIKELY(ctx_is_pattern(entry)) ? ctx_pattern_handle(entry, offset % 8) : entry;
}

/* The heat of a page whose narrow accesses use their own planes. */
enum { CTX_SPREAD = UINT16_MAX };

CTX_INLINE bool ctx_is_spread(const struct ctx_chunk *chunk, uint64_t offset) {
  return chunk->heat[offset / CTX_HEAT_UNIT] == CTX_SPREAD;
}

/* Gives these bytes a handle, for the class of 8-byte units; the caller then sets their states.
 * Returns false if the page has been spread instead. */
bool ctx_pack(struct ctx_chunk *chunk, enum ctx_side side, uint64_t offset, uint64_t size,
              uint32_t handle);

#endif
