#include "core/shadow/unread.h"

#include "core/contexts/thread.h"
#include "core/shadow/analysis.h"
#include "core/shadow/lent.h"
#include "core/shadow/lines.h"

#include <string.h>

enum { CARDS_IN_GROUP = CTX_CARD_GROUP / CTX_CARD };

static void set(uint8_t *flag, uint8_t value) {
  if (CTX_LOAD(*flag) != value)
    CTX_STORE(*flag, value);
}

void ctx_card_open(struct ctx_chunk *chunk, uint64_t offset, enum ctx_card state) {
  if (ctx_is_only_thread())
    CTX_STORE(chunk->cards[offset / CTX_CARD], state);
  else
    __atomic_store_n(&chunk->cards[offset / CTX_CARD], state, __ATOMIC_SEQ_CST);
  set(&chunk->card_groups[offset / CTX_CARD_GROUP], true);
  set(&chunk->is_dirty, true);
}

static bool is_zero(const uint8_t *bytes, size_t size) {
  uint64_t any = 0;
  for (size_t i = 0; i < size; i += 8)
    any |= ctx_read(bytes + i, 8);
  return !any;
}

/* Clears a flag that stands for others if they are all clear, and stays right if one is set
 * meanwhile. */
static void summarize(uint8_t *flag, const uint8_t *parts, size_t count) {
  if (!is_zero(parts, count))
    return;
  __atomic_store_n(flag, false, __ATOMIC_SEQ_CST);
  if (!is_zero(parts, count))
    set(flag, true);
}

/* The first offset from this one on whose unit has its flag set; or `end`. */
CTX_INLINE uint64_t next_flagged(const uint8_t *flags, uint64_t unit, uint64_t offset,
                                 uint64_t end) {
  for (; offset < end; offset = (offset / unit + 8) * unit) {
    uint64_t eight = ctx_read(&flags[offset / unit], 8);
    if (eight)
      return ctx_min(ctx_max((offset / unit + __builtin_ctzll(eight) / 8) * unit, offset), end);
  }
  return end;
}

CTX_INLINE void clear_states(struct ctx_chunk *chunk, uint64_t offset, uint64_t end) {
  for (uint64_t at = ctx_round_down(offset, CTX_LINE); at < end; at += CTX_LINE) {
    uint64_t inside = ctx_low_bits(ctx_min(end - at, CTX_LINE)) & UINT64_MAX
                                                                      << (ctx_max(offset, at) - at);
    ctx_clear_states(&chunk->state[at], ctx_bytes_with(&chunk->state[at], CTX_IS_UNREAD) & inside,
                     CTX_IS_UNREAD);
  }
}

static void search_group(struct ctx_chunk *chunk, uint64_t offset, uint64_t end, uint32_t handle) {
  for (uint64_t stop; (offset = next_flagged(chunk->cards, CTX_CARD, offset, end)) < end;
       offset = stop) {
    stop = ctx_min(ctx_round_down(offset, CTX_CARD) + CTX_CARD, end);
    uint8_t *card = &chunk->cards[offset / CTX_CARD], found = CTX_LOAD(*card);
    if (handle) {
      ctx_shadow_analysis->on_unread(chunk, offset, stop - offset, handle);
      continue;
    }
    clear_states(chunk, offset, stop);
    if (stop - offset == CTX_CARD)
      CTX_SWAP_IF(*card, &found, found & CTX_DIRTY ? CTX_STALE : CTX_CLEAN);
  }
}

/* Blames the unread bytes if there is a handle, and otherwise clears them. */
CTX_NOINLINE static void search(uintptr_t begin, uint64_t size, uint32_t handle) {
  for (uint64_t span; size; begin += span, size -= span) {
    span = ctx_chunk_span(begin, size);
    struct ctx_chunk *chunk = ctx_chunk_at(begin);
    if (!chunk || !CTX_LOAD(chunk->is_dirty))
      continue;
    uint64_t end = ctx_chunk_offset(begin) + span;
    for (uint64_t offset = ctx_chunk_offset(begin), stop;
         (offset = next_flagged(chunk->card_groups, CTX_CARD_GROUP, offset, end)) < end;
         offset = stop) {
      uint64_t group = offset / CTX_CARD_GROUP;
      stop = ctx_min((group + 1) * CTX_CARD_GROUP, end);
      search_group(chunk, offset, stop, handle);
      if (stop - offset == CTX_CARD_GROUP)
        summarize(&chunk->card_groups[group], &chunk->cards[group * CARDS_IN_GROUP],
                  CARDS_IN_GROUP);
    }
    if (span == CTX_CHUNK)
      summarize(&chunk->is_dirty, chunk->card_groups, sizeof chunk->card_groups);
  }
}

/* Most objects are small, and most of their bytes have been read. */
CTX_INLINE bool is_surely_read(uintptr_t begin, uint64_t size) {
  uint64_t offset = ctx_chunk_offset(begin), states = 0;
  if (size > CTX_SMALL || offset + size > CTX_CHUNK)
    return false;
  const struct ctx_chunk *chunk = ctx_chunk_at(begin);
  for (uint64_t at = 0; chunk && at < size; at += 8)
    states |= ctx_read(&chunk->state[offset + at], 8) & ctx_low_bits(8 * ctx_min(size - at, 8));
  return !(states & ctx_repeat(CTX_IS_UNREAD, 8));
}

void ctx_unread_clear(uintptr_t begin, uint64_t size) {
  uint64_t limit = UINT64_C(1) << CTX_ADDRESS_BITS;
  if (begin < limit && !is_surely_read(begin, size))
    search(begin, ctx_min(size, limit - begin), 0);
}

void ctx_finish_taking(struct ctx_chunk *chunk, uintptr_t address) {
  uint8_t *loan = ctx_loan_at(chunk, address);
  uintptr_t card = ctx_round_down(address, CTX_CARD);
  for (uintptr_t at = card; *loan & CTX_WAS_TAKEN && at < card + CTX_CARD; at += CTX_LINE) {
    uint8_t *states = &chunk->state[ctx_chunk_offset(at)];
    ctx_clear_states(states,
                     ctx_lent_bits(chunk, *loan, at) & ctx_bytes_with(states, CTX_IS_UNREAD),
                     CTX_IS_UNREAD);
  }
  CTX_STORE(*loan, *loan & ~CTX_WAS_TAKEN);
}

static void finish_taking_range(uintptr_t begin, uint64_t size) {
  for (uintptr_t at = begin; at < begin + size;) {
    struct ctx_chunk *chunk = ctx_chunk_at(at);
    if (chunk && *ctx_loan_at(chunk, at) & CTX_WAS_TAKEN) {
      ctx_lent_lock();
      ctx_finish_taking(chunk, at);
      ctx_lent_unlock();
    }
    at = (at | ((chunk ? CTX_CARD : CTX_CHUNK) - 1)) + 1;
  }
}

void ctx_unread_blame(uintptr_t begin, uint64_t size, uint32_t handle) {
  if (is_surely_read(begin, size))
    return;
  if (!ctx_is_only_thread())
    finish_taking_range(begin, size);
  search(begin, size, handle);
}
