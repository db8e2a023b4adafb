/* extents.h: the bounds of small objects, kept in shadow memory so that no lock is needed.
 *
 * A plane has an entry for each 8 bytes. An object's first entry holds its size, and each entry on
 * a card's boundary inside it holds the distance back to the first. A search from any byte thus
 * goes back at most one card. */
#ifndef CTX_CORE_SHADOW_EXTENTS_H
#define CTX_CORE_SHADOW_EXTENTS_H

#include "core/shadow/regions.h"
#include "core/shadow/shadow.h"

enum { CTX_EXTENT_BACK = 0x8000 };

CTX_INLINE bool ctx_fits_extents(uintptr_t begin, uint64_t size) {
  return size < CTX_EXTENT_BACK && begin % CTX_EXTENT_UNIT == 0;
}

CTX_INLINE uint16_t *ctx_extent_at(struct ctx_chunk *chunk, enum ctx_extent_plane plane,
                                   uintptr_t address) {
  return &chunk->extents[plane][ctx_chunk_offset(address) / CTX_EXTENT_UNIT];
}

/* The caller has cleared the entries that stale objects left inside it. */
CTX_INLINE void ctx_extent_add(enum ctx_extent_plane plane, uintptr_t begin, uint64_t size) {
  uint16_t entry = size;
  for (uintptr_t at = begin; at < begin + size;) {
    struct ctx_chunk *chunk = ctx_chunk_for(at);
    if (CTX_UNLIKELY(!chunk))
      return;
    if (CTX_UNLIKELY(!chunk->has_extents[plane]))
      chunk->has_extents[plane] = true;
    *ctx_extent_at(chunk, plane, at) = entry;
    at = ctx_round_down(at, CTX_CARD) + CTX_CARD;
    entry = CTX_EXTENT_BACK | (at - begin) / CTX_EXTENT_UNIT;
  }
}

/* Removes the object that begins here, and returns its size; 0 if there is none. */
CTX_INLINE uint64_t ctx_extent_remove(enum ctx_extent_plane plane, uintptr_t begin) {
  struct ctx_chunk *chunk = ctx_chunk_at(begin);
  if (!chunk || !chunk->has_extents[plane] || begin % CTX_EXTENT_UNIT)
    return 0;
  uint64_t size = *ctx_extent_at(chunk, plane, begin);
  if (size >= CTX_EXTENT_BACK)
    return 0;
  for (uintptr_t at = begin; at < begin + size; at = ctx_round_down(at, CTX_CARD) + CTX_CARD)
    if ((chunk = ctx_chunk_at(at)))
      *ctx_extent_at(chunk, plane, at) = 0;
  return size;
}

CTX_INLINE bool ctx_extent_find(struct ctx_chunk *chunk, enum ctx_extent_plane plane,
                                uintptr_t address, struct ctx_object *found) {
  if (!chunk->has_extents[plane])
    return false;
  /* Four entries at a time, backwards. */
  enum { STEP = 4 * CTX_EXTENT_UNIT };
  uintptr_t at = ctx_round_down(address, STEP);
  uint64_t entries = ctx_read(ctx_extent_at(chunk, plane, at), 8) &
                     ctx_low_bits(16 * (address % STEP / CTX_EXTENT_UNIT + 1));
  while (!entries) {
    if (at % CTX_CARD == 0)
      return false;
    at -= STEP;
    entries = ctx_read(ctx_extent_at(chunk, plane, at), 8);
  }
  uint64_t index = (63 - __builtin_clzll(entries)) / 16;
  uint16_t entry = entries >> 16 * index;
  at += index * CTX_EXTENT_UNIT;
  if (entry >= CTX_EXTENT_BACK) {
    at -= (uint64_t)(entry - CTX_EXTENT_BACK) * CTX_EXTENT_UNIT;
    chunk = ctx_chunk_at(at);
    entry = chunk ? *ctx_extent_at(chunk, plane, at) : 0;
  }
  found->begin = at;
  found->end = at + entry;
  return entry < CTX_EXTENT_BACK && address < found->end;
}

#endif
