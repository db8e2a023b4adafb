#include "core/shadow/wipe.h"

#include "core/contexts/samples.h"
#include "core/shadow/lines.h"
#include "core/shadow/patterns.h"

#include <string.h>

void ctx_clear_sparingly(void *begin, size_t size) {
  enum { STEP = 256 };
  char *at = begin;
  for (; size >= STEP; at += STEP, size -= STEP) {
    uint64_t any = 0;
    for (unsigned i = 0; i < STEP; i += 8)
      any |= ctx_read(at + i, 8);
    if (any)
      memset(at, 0, STEP);
  }
  memset(at, 0, size);
}

CTX_INLINE void each_touched_card(struct ctx_chunk *chunk,
                                  void (*visit)(struct ctx_chunk *, size_t card)) {
  for (size_t first = 0; first < sizeof chunk->touched; first += CTX_LINE)
    for (uint64_t bits = ctx_bytes_with(&chunk->touched[first], true); bits; bits &= bits - 1)
      visit(chunk, first + __builtin_ctzll(bits));
}

CTX_INLINE void wipe_card(struct ctx_chunk *chunk, size_t card) {
  enum { EXTENTS = CTX_CARD / CTX_EXTENT_UNIT };
  if (chunk->loans[card] && chunk->has_extents[CTX_VARIABLES])
    memset(&chunk->extents[CTX_VARIABLES][card * EXTENTS], 0, EXTENTS * sizeof(uint16_t));
  chunk->touched[card] = chunk->loans[card] = chunk->cards[card] = 0;
  ctx_clear_sparingly(&chunk->state[card * CTX_CARD], CTX_CARD);
}

void ctx_wipe(struct ctx_chunk *chunk) {
  chunk->is_dirty = false;
  memset(chunk->card_groups, 0, sizeof chunk->card_groups);
  ctx_clear_sparingly(chunk->zeroed, sizeof chunk->zeroed);
  each_touched_card(chunk, wipe_card);
}

/* A byte that has a history was once met with none. One byte stands for each stride, whose length
 * keeps step with no structure's. */
CTX_INLINE void tally_card(struct ctx_chunk *chunk, size_t card) {
  enum { STRIDE = 251 };
  static uint64_t next;
  for (; next < CTX_CARD; next += STRIDE) {
    uint64_t offset = card * CTX_CARD + next;
    unsigned state = CTX_LOAD(chunk->state[offset]);
    unsigned stored = state & CTX_STORE_CLASS, loaded = (state & CTX_LOAD_CLASS) >> CTX_LOAD_SHIFT;
    if (stored)
      ctx_samples_loose_end(CTX_FIRST_STORE, ctx_handle_of(chunk, CTX_STORES, stored, offset),
                            STRIDE);
    if (stored && state & CTX_IS_UNREAD)
      ctx_samples_loose_end(CTX_LAST_STORE, ctx_handle_of(chunk, CTX_STORES, stored, offset),
                            STRIDE);
    if (loaded)
      ctx_samples_loose_end(CTX_FIRST_LOAD, ctx_handle_of(chunk, CTX_LOADS, loaded, offset),
                            STRIDE);
  }
  next -= CTX_CARD;
}

void ctx_tally_loose_ends(void) {
  for (struct ctx_chunk *chunk = ctx_chunks_in_use; chunk; chunk = chunk->next)
    each_touched_card(chunk, tally_card);
}
