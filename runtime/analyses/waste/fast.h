/* fast.h: the common cases of range.h: an aligned scalar or 16-byte vector whose bytes have no
 * history, or were last used together. The hooks and the pass's inlined copies both come from here.
 *
 * Each function returns false if the access is not such a case. It has then counted nothing, and at
 * most marked a load's bytes as read. */
#ifndef CTX_ANALYSES_WASTE_FAST_H
#define CTX_ANALYSES_WASTE_FAST_H

#include "analyses/waste/likeness.h"
#include "analyses/waste/outcomes.h"
#include "core/contexts/credits.h"
#include "core/shadow/patterns.h"
#include "ctxsan/client.h"

struct ctx_found {
  uint64_t key, size;
  bool is_credited; /* It has been counted whole, as credits.h describes. */
};

/* What the hooks read of the runtime's state. The flags are constants at each use. */
struct ctx_fast {
  char *const *chunks;
  const uint64_t *tolerance;
  bool values;
  bool is_inlined; /* Such a copy is kept short, and leaves bytes with no history to the hook. */
  struct ctx_found *found; /* If not null, a pair is left here and not counted. */
};

CTX_EXPORT CTXSAN_HOOK void __ctxsan_retry_count(uint64_t key, uint64_t amount);

CTX_INLINE void ctx_fast_count(struct ctx_fast fast, uint32_t handle, uint32_t earlier,
                               unsigned outcome, unsigned size) {
  __builtin_assume(outcome < CTX_UNREAD);
  uint64_t key = ctx_count_key(handle, earlier, outcome);
  if (fast.found)
    *fast.found = (struct ctx_found){key, size, false};
  else if (!fast.is_inlined)
    ctx_count_by_key(key, size);
  else if (!CTX_LIKELY(ctx_try_count(key, size)))
    __ctxsan_retry_count(key, size);
}

/* These count a redundant load that had no credit, and may sample its pair. */
CTX_EXPORT CTXSAN_HOOK void __ctxsan_retry_count_load(uint64_t key, uint64_t size);
void ctx_count_load(uint64_t key, uint64_t size);

CTX_INLINE void ctx_fast_count_load(struct ctx_fast fast, uint32_t handle, uint32_t earlier,
                                    unsigned size) {
  if (fast.found)
    ctx_fast_count(fast, handle, earlier, CTX_REDUNDANT, size);
  else if (fast.is_inlined)
    __ctxsan_retry_count_load(ctx_count_key(handle, earlier, CTX_REDUNDANT), size);
  else
    ctx_count_load(ctx_count_key(handle, earlier, CTX_REDUNDANT), size);
}

/* Follows the count of such a load under `counted`, which is its key with any salt. */
CTX_INLINE void ctx_offer_load(uint64_t key, uint64_t counted, uint64_t size) {
  if (CTX_UNLIKELY(ctx_credit_is_due(ctx_key_handle(key), ctx_count_probe(counted)->value, size)))
    ctx_credit_offer(ctx_key_handle(key), ctx_key_earlier(key), counted, size);
}

/* These count a store, and sample its value if it is silent. */
CTX_EXPORT CTXSAN_HOOK void __ctxsan_retry_count_store(uint64_t key, uint64_t bits, uint64_t size);
void ctx_count_scalar_store(uint64_t key, uint64_t bits, uint64_t size);
void ctx_count_vector_store(uint64_t key, uint64_t low, uint64_t high);

/* As ctxsan_sample_weight, with the division by the size folded into the constants. */
CTX_INLINE uint64_t ctx_store_weight(uint64_t bytes_so_far, uint64_t size) {
  unsigned shift = __builtin_ctzll(size);
  uint32_t chance = (uint32_t)bytes_so_far * (CTXSAN_GOLDEN >> shift);
  return chance * bytes_so_far >= (uint64_t)CTXSAN_SAMPLES << (32 + shift)
             ? 0
             : ctx_max(bytes_so_far >> shift, CTXSAN_SAMPLES);
}

/* A store's count says whether it is due to be sampled, so that takes no state of its own. */
CTX_INLINE bool ctx_try_count_store(uint64_t key, uint64_t size) {
  struct ctx_entry *entry = ctx_count_home(key);
  if (CTX_UNLIKELY(entry->key != key || ctx_store_weight(entry->value, size)))
    return false;
  entry->value += size;
  return true;
}

CTX_INLINE void ctx_count_store(bool is_inlined, uint32_t handle, uint32_t earlier,
                                unsigned outcome, unsigned size, uint64_t low, uint64_t high) {
  __builtin_assume(outcome < CTX_UNREAD);
  uint64_t key = ctx_count_key(handle, earlier, outcome);
  if (CTX_LIKELY(ctx_try_count_store(key, size)))
    return;
  if (is_inlined)
    __ctxsan_retry_count_store(key, low, size);
  else if (size <= 8)
    ctx_count_scalar_store(key, low, size);
  else
    ctx_count_vector_store(key, low, high);
}

/* The first is not for values that differ. */
CTX_INLINE unsigned ctx_load_outcome(unsigned likeness) {
  return likeness == CTX_EQUAL ? CTX_REDUNDANT : CTX_NEARLY_REDUNDANT;
}
CTX_INLINE unsigned ctx_store_outcome(unsigned likeness) {
  _Static_assert(CTX_SILENT * CTX_NEAR == CTX_NEARLY_SILENT, "one product gives all three");
  return CTX_SILENT * likeness;
}

/* Counts an access whose value has changed; the key holds what else came of it. */
CTX_EXPORT void __ctxsan_count_near(uint64_t key, uint64_t old, uint64_t new, unsigned size,
                                    unsigned lane, enum ctx_side side);

/* With no values, only unread bytes have any history. A pointer may yet need following. */
CTX_INLINE bool ctx_fast_read(char *const *chunks, uintptr_t address, unsigned size) {
  uint64_t offset = ctx_chunk_offset(address);
  if (size > 1 && CTX_UNLIKELY(offset > CTX_CHUNK - size))
    return false;
  struct ctx_chunk *chunk = ctx_chunk_in(chunks, address);
  if (CTX_UNLIKELY(!chunk))
    return false;
  unsigned unit = ctx_min(size, 8);
  for (unsigned at = 0; at < size; at += 8) {
    uint64_t states = ctx_read(&chunk->state[offset + at], unit);
    if (states & ctx_repeat(CTX_STORE_CLASS, unit))
      ctx_write(&chunk->state[offset + at], states & ctx_repeat(CTX_IS_UNSCANNED, unit), unit);
  }
  return true;
}

/* A 2-byte value, and a pair of floats, are marked as two units. */
CTX_INLINE unsigned ctx_units_in(unsigned size, unsigned lane) {
  return size == 2 || (size == 8 && lane == CTXSAN_LANE_FLOAT) ? 2 : 1;
}

/* Whether bytes with no history may take units of this class. */
CTX_INLINE bool ctx_may_begin(const struct ctx_chunk *chunk, uint64_t offset, unsigned class) {
  return class == ctx_class_of(8) || ctx_is_spread(chunk, offset);
}

CTX_INLINE void ctx_mark_units(uint32_t *last, unsigned units, uint32_t handle) {
  ctx_write(last, (uint64_t)handle << 32 | handle, units * sizeof handle);
}

CTX_INLINE bool ctx_fast_credit(struct ctx_fast fast, uint32_t handle, uint32_t contention) {
  bool is_credited = ctx_credit_spend(handle, contention);
  if (fast.found)
    fast.found->is_credited = is_credited;
  return is_credited;
}

/* Counting comes last in these, so that a hook leaves by a jump if it must and needs no frame. */
CTX_INLINE bool ctx_fast_load(struct ctx_fast fast, uintptr_t address, uint64_t value,
                              uint32_t handle, unsigned size, unsigned lane) {
  if (!fast.values)
    return ctx_fast_read(fast.chunks, address, size);
  struct ctx_chunk *chunk = ctx_chunk_in(fast.chunks, address);
  uint64_t offset = ctx_chunk_offset(address);
  if (CTX_UNLIKELY(!chunk) || CTX_UNLIKELY(address % size))
    return false;
  unsigned units = ctx_units_in(size, lane), class = ctx_class_of(size / units);
  uint64_t states = ctx_read(&chunk->state[offset], size);
  uint64_t own = ctx_repeat(class << CTX_LOAD_SHIFT, size);
  uint32_t *last = ctx_handle_at(chunk, CTX_LOADS, class, offset);
  if (__builtin_expect_with_probability(
          (states & ctx_repeat(CTX_LOAD_CLASS | CTX_IS_UNREAD, size)) != own, 1, 0.25)) {
    uint64_t found = states & ctx_repeat(CTX_LOAD_CLASS, size);
    if (CTX_UNLIKELY(found != own)) {
      if (fast.is_inlined || found || !ctx_may_begin(chunk, offset, class))
        return false;
      ctx_write(&chunk->state[offset], (states & ctx_repeat(CTX_KEPT_BY_LOAD, size)) | own, size);
      ctx_write(&chunk->value[offset], value, size);
      ctx_mark_units(last, units, handle);
      ctx_touch(chunk, offset);
      return true;
    }
    ctx_write(&chunk->state[offset], states & ~ctx_repeat(CTX_IS_UNREAD, size), size);
  }
  uint64_t old = ctx_read(&chunk->value[offset], size);
  bool is_near =
      ctx_float_size(lane) && old != value && ctx_may_be_near(old, value, lane, *fast.tolerance);
  if (old != value && !is_near) {
    ctx_write(&chunk->value[offset], value, size);
    ctx_mark_units(last, units, handle);
    return true;
  }
  if (old == value && CTX_LIKELY(ctx_fast_credit(fast, handle, 0))) {
    ctx_mark_units(last, units, handle);
    return true;
  }
  /* Threads that only read then write no shadow, and so do not fight over it. */
  if (old == value && ctx_fast_credit(fast, handle, CTX_IS_CONTENDED))
    return true;

  uint32_t earlier = *last;
  if (CTX_UNLIKELY(earlier != last[units - 1]))
    return false;
  ctx_mark_units(last, units, handle);
  if (is_near) {
    ctx_write(&chunk->value[offset], value, size);
    if (!fast.found)
      __ctxsan_count_near(ctx_count_key(handle, earlier, CTX_REDUNDANT), old, value, size, lane,
                          CTX_LOADS);
    else if (ctx_likeness(old, value, size, lane, fast.tolerance))
      ctx_fast_count(fast, handle, earlier, CTX_NEARLY_REDUNDANT, size);
  } else {
    ctx_fast_count_load(fast, handle, earlier, size);
  }
  return true;
}

CTX_INLINE bool ctx_fast_store(struct ctx_fast fast, uintptr_t address, uint64_t value,
                               uint32_t handle, unsigned size, unsigned lane) {
  struct ctx_chunk *chunk = ctx_chunk_in(fast.chunks, address);
  uint64_t offset = ctx_chunk_offset(address);
  if (CTX_UNLIKELY(!chunk) || CTX_UNLIKELY(address % size) ||
      CTX_UNLIKELY(!ctx_is_dirty(chunk, offset, size == 8 && lane == CTXSAN_LANE_INTEGER)))
    return false;
  unsigned units = ctx_units_in(size, lane), class = ctx_class_of(size / units);
  uint64_t states = ctx_read(&chunk->state[offset], size);
  uint64_t found = states & ctx_repeat(CTX_STORE_CLASS | CTX_IS_UNREAD, size);
  uint64_t unread = ctx_repeat(class | CTX_IS_UNREAD, size);
  uint32_t *last = ctx_handle_at(chunk, CTX_STORES, class, offset);
  if (units > 1 && CTX_UNLIKELY(found && last[0] != last[1]))
    return false;
  if (fast.values && __builtin_expect_with_probability(found == ctx_repeat(class, size), 1, 0.7)) {
    ctx_write(&chunk->state[offset], states | ctx_repeat(CTX_JUST_STORED, size), size);
  } else if (found != unread) {
    /* With no values, a read leaves no history that matters. */
    if (fast.values ? fast.is_inlined || found || chunk->zeroed[offset / CTX_ZEROED_UNIT]
                    : CTX_UNLIKELY(found & ctx_repeat(CTX_IS_UNREAD, size)))
      return false;
    if (CTX_UNLIKELY(!ctx_may_begin(chunk, offset, class)))
      return false;
    ctx_write(&chunk->state[offset],
              (fast.values ? states : 0) | ctx_repeat(class | CTX_JUST_STORED, size), size);
    ctx_mark_units(last, units, handle);
    return true;
  }

  unsigned outcome = found & CTX_IS_UNREAD ? CTX_DEAD : 0;
  uint32_t earlier = *last;
  ctx_mark_units(last, units, handle);
  if (fast.values) {
    uint64_t old = ctx_read((void *)address, size);
    if (!fast.found && ctx_float_size(lane) && old != value &&
        ctx_may_be_near(old, value, lane, *fast.tolerance)) {
      __ctxsan_count_near(ctx_count_key(handle, earlier, outcome), old, value, size, lane,
                          CTX_STORES);
      return true;
    }
    outcome += ctx_store_outcome(fast.found ? ctx_likeness(old, value, size, lane, fast.tolerance)
                                            : old == value);
  }
  if (outcome && fast.values && !fast.found)
    ctx_count_store(fast.is_inlined, handle, earlier, outcome, size, value, 0);
  else if (outcome)
    ctx_fast_count(fast, handle, earlier, outcome, size);
  return true;
}

/* ---- Vectors: two pieces, marked in units of 4 or 8 bytes ---------------------------------- */

typedef uint32_t ctx_words4 __attribute__((ext_vector_type(4), aligned(1)));
typedef uint64_t ctx_pieces2 __attribute__((vector_size(16), aligned(1)));

CTX_INLINE bool ctx_is_one_handle(const uint32_t *last, unsigned unit) {
  return unit == 8 ? last[0] == last[1]
                   : CTX_BITS16((ctx_bytes16)(*(const ctx_words4 *)last == last[0]) != 0) == 0xFFFF;
}

CTX_INLINE void ctx_set_handles(uint32_t *last, unsigned unit, uint32_t handle) {
  if (unit == 8)
    last[0] = last[1] = handle;
  else
    *(ctx_words4 *)last = handle;
}

/* Takes what came of each of the two pieces: a store's outcome, or a load's likeness; or 0.
 * Returns false if that is two pairs, and only one can be returned. */
CTX_INLINE bool ctx_count_pieces(struct ctx_fast fast, uint32_t handle, uint32_t earlier,
                                 enum ctx_side side, unsigned first, unsigned second) {
  if (CTX_UNLIKELY(first && second && first != second)) {
    if (fast.found)
      return false;
    ctx_count(handle, earlier, side == CTX_LOADS ? ctx_load_outcome(first) : first, 8);
    first = 0;
  }
  unsigned either = first | second;
  if (either)
    ctx_fast_count(fast, handle, earlier, side == CTX_LOADS ? ctx_load_outcome(either) : either,
                   first == second ? 16 : 8);
  return true;
}

/* The same for a store that is counted at once, with a sample of its value. */
CTX_INLINE void ctx_count_stored(uint32_t handle, uint32_t earlier, unsigned first, unsigned second,
                                 ctxsan_bits128 value) {
  if (first && first != second)
    ctx_count_store(false, handle, earlier, first, 8, value[0], 0);
  if (second && first != second)
    ctx_count_store(false, handle, earlier, second, 8, value[1], 0);
  else if (second)
    ctx_count_store(false, handle, earlier, second, 16, value[0], value[1]);
}

CTX_INLINE bool ctx_fast_load_vector(struct ctx_fast fast, uintptr_t address, ctxsan_bits128 value,
                                     uint32_t handle, unsigned unit, unsigned lane) {
  struct ctx_chunk *chunk = ctx_chunk_in(fast.chunks, address);
  uint64_t offset = ctx_chunk_offset(address);
  if (CTX_UNLIKELY(!chunk || address % unit || offset > CTX_CHUNK - sizeof value))
    return false;
  ctx_bytes16 *states = (ctx_bytes16 *)&chunk->state[offset], classes = *states & CTX_LOAD_CLASS;
  ctx_pieces2 *old = (ctx_pieces2 *)&chunk->value[offset];
  uint8_t own = ctx_class_of(unit) << CTX_LOAD_SHIFT;
  uint32_t *last = ctx_handle_at(chunk, CTX_LOADS, ctx_class_of(unit), offset);

  if (CTX_BITS16(classes == own) == 0xFFFF) {
    unsigned first = ctx_likeness((*old)[0], value[0], 8, lane, fast.tolerance);
    unsigned second = ctx_likeness((*old)[1], value[1], 8, lane, fast.tolerance);
    if (CTX_UNLIKELY((first | second) && !ctx_is_one_handle(last, unit)))
      return false;
    if (first == CTX_EQUAL && second == CTX_EQUAL) {
      if (CTX_BITS16((*states & CTX_IS_UNREAD) != 0))
        *states &= (uint8_t)~CTX_IS_UNREAD;
      uint32_t earlier = *last;
      bool is_credited = ctx_fast_credit(fast, handle, 0);
      if (CTX_UNLIKELY(!is_credited) && ctx_fast_credit(fast, handle, CTX_IS_CONTENDED))
        return true;
      ctx_set_handles(last, unit, handle);
      if (CTX_UNLIKELY(!is_credited))
        ctx_fast_count_load(fast, handle, earlier, sizeof value);
      return true;
    }
    if (!ctx_count_pieces(fast, handle, *last, CTX_LOADS, first, second))
      return false;
  } else if (CTX_UNLIKELY(CTX_BITS16(classes != 0) ||
                          !ctx_may_begin(chunk, offset, ctx_class_of(unit)))) {
    return false;
  } else {
    ctx_touch_range(chunk, offset, sizeof value);
  }
  *states = (*states & CTX_KEPT_BY_LOAD) | own;
  *old = value;
  ctx_set_handles(last, unit, handle);
  return true;
}

CTX_INLINE bool ctx_fast_store_vector(struct ctx_fast fast, uintptr_t address, ctxsan_bits128 value,
                                      uint32_t handle, unsigned unit, unsigned lane) {
  struct ctx_chunk *chunk = ctx_chunk_in(fast.chunks, address);
  uint64_t offset = ctx_chunk_offset(address), end = offset + sizeof value - 1;
  bool may_be_pointer = unit == 8 && lane == CTXSAN_LANE_INTEGER;
  if (CTX_UNLIKELY(!chunk || address % unit || end >= CTX_CHUNK ||
                   !ctx_is_dirty(chunk, offset, may_be_pointer) ||
                   !ctx_is_dirty(chunk, end, may_be_pointer)))
    return false;
  ctx_bytes16 *states = (ctx_bytes16 *)&chunk->state[offset];
  uint8_t own = ctx_class_of(unit);
  unsigned unread = CTX_BITS16((*states & CTX_IS_UNREAD) != 0);
  uint32_t *last = ctx_handle_at(chunk, CTX_STORES, own, offset);

  if (CTX_BITS16((*states & CTX_STORE_CLASS) == own) == 0xFFFF && (!unread || unread == 0xFFFF)) {
    unsigned first = unread ? CTX_DEAD : 0, second = first;
    if (fast.values) {
      first += ctx_store_outcome(
          ctx_likeness(ctx_read((void *)address, 8), value[0], 8, lane, fast.tolerance));
      second += ctx_store_outcome(
          ctx_likeness(ctx_read((char *)address + 8, 8), value[1], 8, lane, fast.tolerance));
    }
    if (CTX_UNLIKELY((first | second) && !ctx_is_one_handle(last, unit)))
      return false;
    if (fast.found && !ctx_count_pieces(fast, handle, *last, CTX_STORES, first, second))
      return false;
    if (!fast.found)
      ctx_count_stored(handle, *last, first, second, value);
  } else if (CTX_UNLIKELY(CTX_BITS16((*states & CTX_STORE_CLASS) != 0) ||
                          !ctx_may_begin(chunk, offset, own) ||
                          (fast.values && (chunk->zeroed[offset / CTX_ZEROED_UNIT] |
                                           chunk->zeroed[end / CTX_ZEROED_UNIT])))) {
    return false;
  }
  *states = (*states & CTX_LOAD_CLASS) | (uint8_t)(own | CTX_JUST_STORED);
  ctx_set_handles(last, unit, handle);
  return true;
}

/* Where an inlined copy gives up. These keep the registers of the loop around it. */
#define CTX_DECLARE_RETRY(name)                                                                    \
  CTX_EXPORT CTXSAN_HOOK void __ctxsan_retry_##name(uintptr_t address, uint64_t bits,              \
                                                    uint32_t handle)
#define CTX_DECLARE_RETRIES(kind, ...)                                                             \
  CTX_DECLARE_RETRY(load_##kind);                                                                  \
  CTX_DECLARE_RETRY(store_##kind);
CTXSAN_EACH_SCALAR(CTX_DECLARE_RETRIES)

#endif
