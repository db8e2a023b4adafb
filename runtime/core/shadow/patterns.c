#include "core/shadow/patterns.h"

#include "common/support/map.h"
#include "core/base/lock.h"
#include "core/base/watch.h"
#include "core/shadow/extents.h"

enum {
  INDEX_BITS = 19,
  CHANGE_BITS = 14,
  PATTERN_BITS = __builtin_ctz(CTX_FIRST_HANDLE),
  LARGEST_BLOCK = 512,
  /* A warm page is spread while few others are: the first so many, and then one in SHARE. A hot one
   * always is. The units are narrow accesses. */
  WARM = 1 << 13,
  HOT = CTX_SPREAD - 1,
  FREELY_SPREAD = 256,
  SHARE = 32,
};

ctx_pattern *ctx_patterns;
static uint32_t *entries_by_hash;
static uint32_t pattern_count, packed_pages, spread_pages;

static bool has_tables(void) {
  static bool has_tried;
  if (!CTX_LOAD(ctx_patterns) && !CTX_LOAD(has_tried)) {
    ctx_lock();
    if (!has_tried && (entries_by_hash = ctx_shadow_map(sizeof(uint32_t) << INDEX_BITS)))
      CTX_STORE(ctx_patterns, ctx_shadow_map(CTX_MOST_PATTERNS * sizeof(ctx_pattern)));
    CTX_STORE(has_tried, true);
    ctx_unlock();
  }
  return CTX_LOAD(ctx_patterns);
}

/* `scope` keeps a time for each unit, which a pattern has no room for. */
CTX_NOINLINE static bool begins_packed(struct ctx_chunk *chunk, uint64_t offset) {
  struct ctx_object block;
  if (ctx_watch.scope || !ctx_extent_find(chunk, CTX_BLOCKS, chunk->begin + offset, &block) ||
      block.end - block.begin > LARGEST_BLOCK || !has_tables())
    return false;
  CTX_ADD(packed_pages, 1);
  return true;
}

CTX_INLINE bool stays_packed(struct ctx_chunk *chunk, uint64_t offset, unsigned heat) {
  if (CTX_UNLIKELY(!heat))
    return begins_packed(chunk, offset);
  if (heat < WARM ||
      (heat < HOT && CTX_LOAD(spread_pages) >= FREELY_SPREAD + CTX_LOAD(packed_pages) / SHARE))
    return true;
  CTX_ADD(spread_pages, 1);
  return false;
}

typedef uint64_t pairs __attribute__((ext_vector_type(4)));

/* Without AVX, a function cannot take so wide a vector by value. */
#define IS_ZERO(bits) (!__builtin_reduce_or((pairs)(bits)))

/* The entry that names a pattern; 0 if there is no room for it. */
CTX_INLINE uint32_t intern(const ctx_pattern *pattern) {
  ctx_pattern wanted = *pattern;
  pairs parts = (pairs)wanted;
  uint64_t hash = ctx_hash(ctx_hash(0, parts[0] + 9 * parts[1]), parts[2] + 9 * parts[3]);
  for (uint32_t at = hash >> (64 - INDEX_BITS);; at = (at + 1) & ctx_low_bits(INDEX_BITS)) {
    uint32_t entry = CTX_LOAD(entries_by_hash[at]);
    if (CTX_UNLIKELY(!entry)) {
      uint32_t index = CTX_LOAD(pattern_count) < CTX_MOST_PATTERNS ? CTX_ADD(pattern_count, 1)
                                                                   : CTX_MOST_PATTERNS;
      if (index >= CTX_MOST_PATTERNS)
        return 0;
      ctx_patterns[index] = wanted;
      if (CTX_SWAP_IF(entries_by_hash[at], &entry, CTX_FIRST_PATTERN + index))
        return CTX_FIRST_PATTERN + index;
    }
    if (CTX_LIKELY(IS_ZERO(ctx_patterns[entry - CTX_FIRST_PATTERN] ^ wanted)))
      return entry;
  }
}

CTX_NOINLINE static uint32_t work_out(uint32_t old, unsigned bytes, uint32_t handle) {
  ctx_pattern chosen = (ctx_pattern)(((ctx_pattern){1, 2, 4, 8, 16, 32, 64, 128} & bytes) != 0);
  ctx_pattern handles = ctx_is_pattern(old) ? ctx_patterns[old - CTX_FIRST_PATTERN] : old;
  ctx_pattern differences = handles ^ handle;
  handles ^= differences & chosen;
  return IS_ZERO(differences & ~chosen) ? handle : intern(&handles);
}

/* What an entry becomes; 0 if there is no room for that. A few changes recur, so each is cached
 * as its hash above its result, which is 0 for the handle itself. With 60 bits of hash, a collision
 * is too rare to handle. */
CTX_INLINE uint32_t changed(uint32_t old, unsigned bytes, uint32_t handle) {
  static uint64_t changes[1 << CHANGE_BITS];
  uint64_t hash = ctx_hash(ctx_hash(0, ctx_pair(old, handle)), bytes);
  uint64_t *change = &changes[hash >> (64 - CHANGE_BITS)];
  uint64_t known = CTX_LOAD(*change) ^ hash >> (PATTERN_BITS - CHANGE_BITS) << PATTERN_BITS;
  if (CTX_LIKELY(known >> PATTERN_BITS == 0))
    return known ? known : handle;
  uint32_t new = work_out(old, bytes, handle);
  if (new)
    CTX_STORE(*change,
              hash >> (PATTERN_BITS - CHANGE_BITS) << PATTERN_BITS | (new == handle ? 0 : new));
  return new;
}

/* `bytes` has a bit for each byte of the word that gets the handle. */
CTX_INLINE bool pack_word(struct ctx_chunk *chunk, enum ctx_side side, uint64_t word,
                          unsigned bytes, uint32_t handle) {
  uint32_t *entry = ctx_handle_at(chunk, side, ctx_class_of(8), word);
  bool is_alone = ctx_is_only_thread();
  /* Bytes of other classes may have any handle, and this one makes the fewest patterns. But another
   * thread may be about to give one of them this class. */
  if (is_alone) {
    uint64_t others = ctx_classes_at(chunk, word, side) ^ ctx_repeat(ctx_class_of(8), 8);
    bytes |= ctx_gather_bits((others + ctx_repeat(7, 8)) >> 3 & ctx_repeat(1, 8));
  }
  if ((uint8_t)bytes == UINT8_MAX) {
    CTX_STORE(*entry, handle);
    return true;
  }
  for (uint32_t old = CTX_LOAD(*entry);;) {
    uint32_t new = changed(old, bytes, handle);
    if (!new || new == old)
      return new;
    if (is_alone)
      *entry = new;
    if (is_alone || CTX_SWAP_IF(*entry, &old, new))
      return true;
  }
}

bool ctx_pack(struct ctx_chunk *chunk, enum ctx_side side, uint64_t offset, uint64_t size,
              uint32_t handle) {
  uint16_t *heat = &chunk->heat[offset / CTX_HEAT_UNIT], before = CTX_LOAD(*heat);
  bool is_packed = before != CTX_SPREAD && stays_packed(chunk, offset, before);
  for (uint64_t at = offset, end = offset + size; is_packed && at < end; at = (at | 7) + 1)
    is_packed = pack_word(chunk, side, ctx_round_down(at, 8),
                          ctx_low_bits(ctx_min(end - at, 8)) << at % 8, handle);
  CTX_STORE(*heat, is_packed ? before + 1 : CTX_SPREAD);
  return is_packed;
}
