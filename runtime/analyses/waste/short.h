/* short.h: short accesses of any alignment and history, in 8-byte pieces in general registers.
 * The vectors of range.h would stall here, on the narrow stores that came just before.
 *
 * Each function returns false, having changed nothing, if the access is not such a case. */
#ifndef CTX_ANALYSES_WASTE_SHORT_H
#define CTX_ANALYSES_WASTE_SHORT_H

#include "analyses/waste/add_ons.h"
#include "analyses/waste/fast.h"
#include "analyses/waste/mode.h"
#include "analyses/waste/range.h"
#include "analyses/waste/silent_values.h"
#include "core/base/watch.h"

enum { CTX_SHORT_ACCESS = 32 };

/* Charges the bytes whose top bit is set in `chosen` to their last store, or their last load. */
void ctx_blame_bytes(struct ctx_chunk *chunk, uint64_t offset, uint64_t classes, uint64_t chosen,
                     enum ctx_side side, uint64_t key);

/* These take a size that may not be a constant, in at most two moves. A loop over the units would
 * become a call of memcpy. */
CTX_INLINE uint64_t ctx_read_piece(const void *from, unsigned size) {
  const char *bytes = from;
  if (size == 8)
    return ctx_read(bytes, 8);
  if (size >= 4)
    return ctx_read(bytes, 4) | ctx_read(bytes + size - 4, 4) << 8 * (size - 4);
  if (size >= 2)
    return ctx_read(bytes, 2) | ctx_read(bytes + size - 2, 2) << 8 * (size - 2);
  return ctx_read(bytes, 1);
}

CTX_INLINE void ctx_write_piece(void *to, uint64_t value, unsigned size) {
  char *bytes = to;
  if (size == 8) {
    ctx_write(bytes, value, 8);
  } else if (size >= 4) {
    ctx_write(bytes, value, 4);
    ctx_write(bytes + size - 4, value >> 8 * (size - 4), 4);
  } else if (size >= 2) {
    ctx_write(bytes, value, 2);
    ctx_write(bytes + size - 2, value >> 8 * (size - 2), 2);
  } else {
    ctx_write(bytes, value, 1);
  }
}

/* A byte of 1 for each byte of a piece. */
CTX_INLINE uint64_t ctx_piece_ones(unsigned size) { return ctx_repeat(1, size); }

CTX_INLINE bool ctx_all_have_class(uint64_t classes, unsigned size) {
  return ((classes + 7 * ctx_piece_ones(size)) & 8 * ctx_piece_ones(size)) ==
         8 * ctx_piece_ones(size);
}

/* The one handle of a piece that lies in a unit of this class, or 0 if it has several. */
CTX_INLINE uint32_t ctx_unit_handle(struct ctx_chunk *chunk, enum ctx_side side, unsigned class,
                                    uint64_t offset, unsigned size) {
  uint32_t entry = *ctx_handle_at(chunk, side, class, offset);
  if (size == 8 || CTX_LIKELY(!ctx_is_pattern(entry)))
    return entry;
  uint32_t first = ctx_pattern_handle(entry, offset % 8);
  for (unsigned i = 1; i < size; i++)
    if (ctx_pattern_handle(entry, offset % 8 + i) != first)
      return 0;
  return first;
}

/* The usual case is a piece that lies within one unit. */
CTX_INLINE void ctx_blame_piece(unsigned mode, struct ctx_chunk *chunk, uint64_t offset,
                                unsigned size, uint64_t classes, enum ctx_side side,
                                uint32_t handle, unsigned outcome, uint64_t value) {
  unsigned class = classes & CTX_STORE_CLASS;
  uint64_t key = ctx_count_key(handle, 0, outcome);
  bool is_in_unit = classes == class * ctx_piece_ones(size) && !(mode & CTX_ADD_ONS) &&
                    (offset ^ (offset + size - 1)) >> (class - 1) == 0;
  uint32_t earlier = is_in_unit ? ctx_unit_handle(chunk, side, class, offset, size) : 0;
  if (earlier) {
    if (side == CTX_STORES)
      ctx_count_store(false, handle, earlier, outcome, size, value, 0);
    else
      ctx_count(handle, earlier, outcome, size);
    return;
  }
  if (mode & CTX_ADD_ONS)
    ctx_blame_with_add_ons(chunk, offset, ctx_low_bits(size), side, key);
  else
    ctx_blame_bytes(chunk, offset, classes, CTX_IS_UNREAD * ctx_piece_ones(size), side, key);
  if (side == CTX_STORES && outcome & CTX_SILENT)
    ctx_sample_silent(handle, value, size);
}

/* Sets the handles of a piece, and returns the class of their units. A window that slides over
 * bytes keeps to 1-byte units even where it happens to be aligned, or the next one would find a
 * mixture. */
CTX_INLINE unsigned ctx_mark_piece(struct ctx_chunk *chunk, uint64_t offset, unsigned size,
                                   uint64_t classes, enum ctx_side side, uint32_t handle,
                                   unsigned lane) {
  bool is_word = (offset | size) % 8 == 0;
  if (!ctx_is_spread(chunk, offset) && (!is_word || lane == CTXSAN_LANE_FLOAT) &&
      ctx_pack(chunk, side, offset, size, handle))
    return ctx_class_of(8);
  uint32_t *handles = ctx_handle_at(chunk, side, ctx_class_of(1), offset);
  if ((offset | size) % 4 == 0 &&
      (classes != ctx_class_of(1) * ctx_piece_ones(size) || handles[0] == handles[size - 1])) {
    if (is_word && lane != CTXSAN_LANE_FLOAT) {
      *ctx_handle_at(chunk, side, ctx_class_of(8), offset) = handle;
      return ctx_class_of(8);
    }
    handles = ctx_handle_at(chunk, side, ctx_class_of(4), offset);
    handles[0] = handles[size / 4 - 1] = handle;
    return ctx_class_of(4);
  }
  if (size >= 4) {
    *(ctx_words4 *)handles = *(ctx_words4 *)(handles + size - 4) = handle;
  } else {
    handles[size - 1] = handle;
    if (size >= 2)
      ctx_mark_units(handles, 2, handle);
  }
  return ctx_class_of(1);
}

CTX_INLINE unsigned ctx_piece_likeness(uint64_t old, uint64_t new, unsigned size, unsigned lane) {
  if (old == new || (lane != CTXSAN_LANE_DOUBLE && lane != CTXSAN_LANE_FLOAT))
    return old == new ? CTX_EQUAL : CTX_DIFFERENT;
  uint64_t tolerance = ctx_watch.tolerance;
  return ctx_may_be_near(old, new, lane, tolerance) &&
                 ctx_near_piece(old, new, size, lane, tolerance)
             ? CTX_NEAR
             : CTX_DIFFERENT;
}

/* If a redundant scalar's bytes have several partners, a sample takes one byte's. */
CTX_INLINE void ctx_blame_scalar(struct ctx_chunk *chunk, uint64_t offset, unsigned size,
                                 uint64_t classes, uint32_t handle) {
  if (ctx_credit_spend(handle, 0) || ctx_credit_spend(handle, CTX_IS_CONTENDED))
    return;
  ctx_blame_piece(0, chunk, offset, size, classes, CTX_LOADS, handle, CTX_REDUNDANT, 0);
  static _Thread_local uint32_t turn;
  unsigned byte = (uint64_t)(turn += CTXSAN_GOLDEN) * size >> 32;
  uint32_t earlier =
      ctx_handle_of(chunk, CTX_LOADS, classes >> 8 * byte & CTX_STORE_CLASS, offset + byte);
  uint64_t key = ctx_count_key(handle, earlier, CTX_REDUNDANT);
  ctx_offer_load(key, key, size);
}

/* `is_scalar` means that every load of the site is one such piece. */
CTX_INLINE void ctx_load_piece(unsigned mode, struct ctx_chunk *chunk, uint64_t offset,
                               unsigned size, uint64_t value, uint32_t handle, unsigned lane,
                               bool is_scalar) {
  uint64_t ones = ctx_piece_ones(size), states = ctx_read_piece(&chunk->state[offset], size);
  uint64_t classes = (states >> CTX_LOAD_SHIFT) & CTX_STORE_CLASS * ones;
  if (ctx_all_have_class(classes, size)) {
    unsigned like =
        ctx_piece_likeness(ctx_read_piece(&chunk->value[offset], size), value, size, lane);
    if (like == CTX_EQUAL && is_scalar && !(mode & CTX_ADD_ONS))
      ctx_blame_scalar(chunk, offset, size, classes, handle);
    else if (like)
      ctx_blame_piece(mode, chunk, offset, size, classes, CTX_LOADS, handle, ctx_load_outcome(like),
                      value);
  } else {
    ctx_touch(chunk, offset);
    ctx_touch(chunk, offset + size - 1);
  }
  uint64_t class = ctx_mark_piece(chunk, offset, size, classes, CTX_LOADS, handle, lane);
  ctx_write_piece(&chunk->state[offset],
                  (states & CTX_KEPT_BY_LOAD * ones) | (class << CTX_LOAD_SHIFT) * ones, size);
  ctx_write_piece(&chunk->value[offset], value, size);
}

/* `old` is null if values are not compared. */
CTX_INLINE void ctx_store_piece(unsigned mode, struct ctx_chunk *chunk, uint64_t offset,
                                unsigned size, const char *old, uint64_t value, uint32_t handle,
                                unsigned lane, uint8_t stored) {
  uint64_t ones = ctx_piece_ones(size), states = ctx_read_piece(&chunk->state[offset], size);
  uint64_t classes = states & CTX_STORE_CLASS * ones, unread = states & CTX_IS_UNREAD * ones;
  unsigned outcome = 0;
  if (old && ctx_all_have_class(classes, size))
    outcome = ctx_store_outcome(ctx_piece_likeness(ctx_read_piece(old, size), value, size, lane));
  if (unread == CTX_IS_UNREAD * ones)
    outcome += CTX_DEAD;
  else if (unread && mode & CTX_ADD_ONS)
    ctx_blame_with_add_ons(chunk, offset, ctx_gather_bits(unread >> 7), CTX_STORES,
                           ctx_count_key(handle, 0, CTX_DEAD));
  else if (unread)
    ctx_blame_bytes(chunk, offset, classes, unread, CTX_STORES, ctx_count_key(handle, 0, CTX_DEAD));
  if (outcome)
    ctx_blame_piece(mode, chunk, offset, size, classes, CTX_STORES, handle, outcome, value);
  uint64_t class = ctx_mark_piece(chunk, offset, size, classes, CTX_STORES, handle, lane);
  ctx_write_piece(&chunk->state[offset], (states & CTX_LOAD_CLASS * ones) | (class | stored) * ones,
                  size);
}

/* The chunk of an access that these functions can take, or null. */
CTX_INLINE struct ctx_chunk *ctx_short_chunk(const struct ctx_access *access) {
  bool is_usual_lane = access->lane < CTXSAN_LANE_HALF || access->lane == CTXSAN_LANE_FLOAT ||
                       access->lane == CTXSAN_LANE_DOUBLE;
  return access->size <= CTX_SHORT_ACCESS && !access->off && is_usual_lane &&
                 ctx_chunk_offset(access->address) <= CTX_CHUNK - CTX_SHORT_ACCESS
             ? ctx_chunk_at(access->address)
             : NULL;
}

CTX_INLINE bool ctx_short_load(unsigned mode, const struct ctx_access *access) {
  struct ctx_chunk *chunk = ctx_short_chunk(access);
  if (!chunk)
    return false;
  uint64_t offset = ctx_chunk_offset(access->address), at = 0;
  if (!(mode & CTX_VALUES)) {
    for (; at < access->size; at += 8) {
      uint8_t *states = &chunk->state[offset + at];
      ctx_write_piece(states, ctx_read(states, 8) & ctx_repeat(CTX_IS_UNSCANNED, 8),
                      ctx_min(access->size - at, 8));
    }
    return true;
  }
  bool is_scalar = access->is_counted && access->size <= 8;
#pragma nounroll
  for (; at + 8 <= access->size; at += 8)
    ctx_load_piece(mode, chunk, offset + at, 8, ctx_read(access->value + at, 8), access->handle,
                   access->lane, is_scalar);
  unsigned rest = access->size % 8;
  if (rest)
    ctx_load_piece(mode, chunk, offset + at, rest, ctx_read_piece(access->value + at, rest),
                   access->handle, access->lane, is_scalar);
  return true;
}

CTX_INLINE bool ctx_short_store(unsigned mode, const struct ctx_access *access, bool is_shared) {
  uint8_t stored = is_shared ? 0 : CTX_JUST_STORED;
  bool values = mode & CTX_VALUES;
  struct ctx_chunk *chunk = ctx_short_chunk(access);
  uint64_t offset = ctx_chunk_offset(access->address), last = offset + access->size - 1, at = 0;
  if (!chunk)
    return false;
  if (values && (access->old_size < access->size || chunk->zeroed[offset / CTX_ZEROED_UNIT] ||
                 chunk->zeroed[last / CTX_ZEROED_UNIT]))
    return false;
  uint64_t fill = access->is_fill ? ctx_repeat(*access->value, 8) : 0;
#pragma nounroll
  for (; at + 8 <= access->size; at += 8)
    ctx_store_piece(mode, chunk, offset + at, 8, values ? access->old + at : NULL,
                    access->is_fill ? fill : ctx_read(access->value + at, 8), access->handle,
                    access->lane, stored);
  unsigned rest = access->size % 8;
  if (rest)
    ctx_store_piece(mode, chunk, offset + at, rest, values ? access->old + at : NULL,
                    access->is_fill ? fill >> 8 * (8 - rest)
                                    : ctx_read_piece(access->value + at, rest),
                    access->handle, access->lane, stored);
  return true;
}

#endif
