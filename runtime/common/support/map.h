/* map.h: hash tables in an arena. Both kinds start zeroed. */
#ifndef CTX_COMMON_SUPPORT_MAP_H
#define CTX_COMMON_SUPPORT_MAP_H

#include "common/support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Mixes a value into a hash. Start from 0. */
static inline uint64_t ctx_hash(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
  return hash ^ hash >> 29;
}

static inline uint64_t ctx_pair(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

uint64_t ctx_hash_bytes(const void *bytes, size_t size);

/* An index over a table that the caller keeps, for interning. It holds ids, not keys. */
struct ctx_index {
  struct ctx_index_slot {
    uint32_t hash, id;
  } *slots;
  size_t capacity, count;
};

typedef bool ctx_index_matches(const void *table, uint32_t id, const void *key);

void ctx_index_grow(struct ctx_arena *arena, struct ctx_index *index);
void ctx_index_free(struct ctx_arena *arena, struct ctx_index *index);

/* Returns the id of `key`. If it has none, it gets `fresh`, which must not be 0, and the caller
 * adds that entry to its table. */
static inline uint32_t ctx_index_intern(struct ctx_arena *arena, struct ctx_index *index,
                                        uint64_t hash, ctx_index_matches *matches,
                                        const void *table, const void *key, uint32_t fresh) {
  if (index->count >= index->capacity - index->capacity / 4)
    ctx_index_grow(arena, index);
  uint32_t short_hash = (uint32_t)(ctx_hash(hash, 0) >> 32);
  for (size_t at = short_hash;; at++) {
    struct ctx_index_slot *slot = &index->slots[at & (index->capacity - 1)];
    if (!slot->id) {
      *slot = (struct ctx_index_slot){short_hash, fresh};
      index->count++;
      return fresh;
    }
    if (slot->hash == short_hash && matches(table, slot->id, key))
      return slot->id;
  }
}

/* The id of `key`, or 0. */
static inline uint32_t ctx_index_find(const struct ctx_index *index, uint64_t hash,
                                      ctx_index_matches *matches, const void *table,
                                      const void *key) {
  uint32_t short_hash = (uint32_t)(ctx_hash(hash, 0) >> 32);
  for (size_t at = short_hash; index->count; at++) {
    const struct ctx_index_slot *slot = &index->slots[at & (index->capacity - 1)];
    if (!slot->id || (slot->hash == short_hash && matches(table, slot->id, key)))
      return slot->id;
  }
  return 0;
}

/* A map from numbers to numbers. Its entries are in the order they were added. */
struct ctx_map {
  struct ctx_index index;
  struct ctx_map_entry {
    uint64_t key, value;
  } *entries;
  uint32_t count;
};

/* The value of `key`, at first 0. The pointer is good until the next call. */
uint64_t *ctx_map_at(struct ctx_arena *arena, struct ctx_map *map, uint64_t key);

/* The value of `key`, or 0, adding no entry. */
uint64_t ctx_map_get(const struct ctx_map *map, uint64_t key);

void ctx_map_free(struct ctx_arena *arena, struct ctx_map *map);

#endif
