#include "common/support/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

uint64_t ctx_hash_bytes(const void *bytes, size_t size) {
  const char *next = bytes;
  uint64_t hash = size, word;
  for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = ctx_hash(hash, word);
  }
  for (word = 0; size--;)
    word = word << 8 | (unsigned char)next[size];
  return ctx_hash(hash, word);
}

void ctx_index_grow(struct ctx_arena *arena, struct ctx_index *index) {
  size_t capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY;
  struct ctx_index larger = {CTX_NEW(arena, struct ctx_index_slot, capacity), capacity,
                             index->count};
  for (size_t i = 0; i < index->capacity; i++) {
    if (!index->slots[i].id)
      continue;
    size_t at = index->slots[i].hash;
    while (larger.slots[at & (capacity - 1)].id)
      at++;
    larger.slots[at & (capacity - 1)] = index->slots[i];
  }
  ctx_index_free(arena, index);
  *index = larger;
}

void ctx_index_free(struct ctx_arena *arena, struct ctx_index *index) {
  ctx_arena_release(arena, index->slots, index->capacity, sizeof *index->slots);
  *index = (struct ctx_index){0};
}

static bool entry_matches(const void *entries, uint32_t id, const void *key) {
  return ((const struct ctx_map_entry *)entries)[id - 1].key == *(const uint64_t *)key;
}

uint64_t *ctx_map_at(struct ctx_arena *arena, struct ctx_map *map, uint64_t key) {
  uint32_t id = ctx_index_intern(arena, &map->index, ctx_hash(0, key), entry_matches, map->entries,
                                 &key, map->count + 1);
  if (id > map->count)
    CTX_PUSH(arena, map->entries, map->count)->key = key;
  return &map->entries[id - 1].value;
}

uint64_t ctx_map_get(const struct ctx_map *map, uint64_t key) {
  uint32_t id = ctx_index_find(&map->index, ctx_hash(0, key), entry_matches, map->entries, &key);
  return id ? map->entries[id - 1].value : 0;
}

void ctx_map_free(struct ctx_arena *arena, struct ctx_map *map) {
  ctx_index_free(arena, &map->index);
  ctx_arena_release_grown(map->entries);
  *map = (struct ctx_map){0};
}
