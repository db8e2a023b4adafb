#include "core/objects/scan.h"

#include "core/base/near.h"
#include "core/base/object.h"
#include "core/contexts/samples.h"
#include "core/objects/escape.h"
#include "core/shadow/lent.h"
#include "core/shadow/lines.h"
#include "core/shadow/unread.h"
#include "platform/peek.h"

#include <errno.h>

void ctx_mark_unscanned(uintptr_t begin, uint64_t size) {
  for (uintptr_t at = ctx_round_down(begin, 8); at < begin + size; at += 8) {
    struct ctx_chunk *chunk = ctx_chunk_for(at);
    if (!chunk)
      return;
    uint64_t *states = (uint64_t *)&chunk->state[ctx_chunk_offset(at)];
    uint64_t added = ctx_repeat(CTX_IS_UNSCANNED, ctx_min(begin + size - at, 8)) &
                     UINT64_MAX << 8 * (ctx_max(begin, at) - at);
    ctx_touch(chunk, ctx_chunk_offset(at));
    if (ctx_is_only_thread())
      *states |= added;
    else if (~*states & added)
      __atomic_fetch_or(states, added, __ATOMIC_RELAXED);
  }
}

/* ---- Scanning ------------------------------------------------------------------------------ */

/* The lent bytes of a line that hold anything, and those of them that are yet to be scanned. */
struct line {
  uint64_t stored, unscanned;
};

/* Bit i: any of the eight bytes that end at the line's byte i is chosen. */
CTX_INLINE uint64_t words_with_any(uint64_t chosen, uint64_t in_line_before) {
  unsigned __int128 bits = (unsigned __int128)chosen << 7 | in_line_before >> 57;
  bits |= bits >> 1;
  bits |= bits >> 2;
  return bits | bits >> 4;
}

/* A pointer may lie at any offset, as in a packed structure; only an aligned one may have a tag. */
static void scan_line(uintptr_t address, struct line line, struct line before) {
  const uint64_t aligned = ctx_repeat(0x80, 8);
  uint64_t words = words_with_any(line.unscanned, before.unscanned) &
                   ~words_with_any(~line.stored, ~before.stored);
  if (!words)
    return;
  uint64_t used = ctx_bytes_with((const void *)address, 0xFF);
  words &= (aligned | ~(used | used << 1)) & (used << 2 | used << 3 | used << 4 | used << 5 | 0x1F);
  for (; words; words &= words - 1) {
    unsigned last = __builtin_ctzll(words);
    uint64_t word = ctx_read((const char *)address + last - 7, 8);
    if ((last % 8 == 7 || !(word >> 48)) && ctx_may_hold_objects(word & ctx_low_bits(48)))
      ctx_lend_locked(word);
  }
}

/* Only a byte that was stored since the last call out is sure to be there still. The list is
 * visited backwards, so a store that spans two cards finds the first unscanned. */
static struct line line_before(uintptr_t card) {
  struct ctx_chunk *chunk = ctx_chunk_at(card - CTX_LINE);
  uint8_t loan = chunk ? *ctx_loan_at(chunk, card - CTX_LINE) : 0;
  if (!(loan & CTX_IS_LISTED) || loan & CTX_IS_UNREADABLE)
    return (struct line){0, 0};
  uint64_t bits =
      ctx_lent_bits(chunk, loan, card - CTX_LINE) &
      ctx_bytes_with(&chunk->state[ctx_chunk_offset(card - CTX_LINE)], CTX_IS_UNSCANNED);
  return (struct line){bits, bits};
}

/* Another thread's stack goes when that thread does, and nothing says so. */
static bool is_readable(uint8_t loan, uintptr_t card) {
  return !(loan & CTX_IS_UNREADABLE) &&
         (!(loan & CTX_IS_FOREIGN) || ctx_is_only_thread() ||
          ctx_is_on_own_stack(card + CTX_CARD - 1) || ctx_page_is_readable(card));
}

void ctx_scan_card(struct ctx_chunk *chunk, uintptr_t card) {
  uint8_t loan = *ctx_loan_at(chunk, card), cleared = 0;
  struct line before = line_before(card);
  unsigned taken = 0;
  for (uintptr_t at = card; at < card + CTX_CARD; at += CTX_LINE) {
    uint8_t *states = &chunk->state[ctx_chunk_offset(at)];
    uint64_t lent = ctx_lent_bits(chunk, loan, at);
    struct line line = {0, lent ? lent & ctx_bytes_with(states, CTX_IS_UNSCANNED) : 0};
    if (line.unscanned || before.unscanned) {
      if (!cleared)
        cleared = CTX_IS_UNREAD | (is_readable(loan, card) ? CTX_IS_UNSCANNED : 0);
      line.stored = lent & ctx_bytes_with(states, CTX_IS_UNSCANNED | CTX_STORE_CLASS);
      if (!before.unscanned && at > card)
        before.stored = ctx_lent_bits(chunk, loan, at - CTX_LINE) &
                        ctx_bytes_with(states - CTX_LINE, CTX_STORE_CLASS);
      if (CTX_UNLIKELY(ctx_has_missed_loans))
        taken += __builtin_popcountll(line.unscanned & ctx_bytes_with(states, CTX_IS_UNREAD));
      ctx_clear_states(states, line.unscanned, cleared);
      if (cleared & CTX_IS_UNSCANNED)
        scan_line(at, line, before);
    }
    before = line;
  }
  if (taken)
    ctx_samples_taken(taken);
}

/* ---- Stores -------------------------------------------------------------------------------- */

/* Pages that came unseen may be a device's, so they are only read. */
static void fault_as_store_would(uintptr_t address, uint8_t loan) {
  uint8_t zero = 0;
  __asm__("" : "+r"(zero)); /* Or the optimiser would make it a load. */
  if (loan & CTX_IS_FOREIGN)
    (void)*(volatile uint8_t *)address;
  else
    __atomic_fetch_or((volatile uint8_t *)address, zero, __ATOMIC_RELAXED);
}

/* A library may have mapped such pages with a bare system call, and shared them with anyone. */
static bool may_be_shared(uintptr_t address, uint8_t loan) {
  return loan & CTX_IS_FOREIGN && loan & CTX_ALL_LENT && address != (uintptr_t)&errno &&
         !ctx_is_on_own_stack(address);
}

/* A private variable beside a stream is often stored to once between two calls out, and listing
 * the card would have each call scan it. A stale card is still searched for unread bytes. Some such
 * stores do open the card, so that a loop of them soon takes the fast path. */
static bool may_stay_closed(struct ctx_chunk *chunk, uintptr_t address, uint64_t size) {
  enum { PERIOD = 16 };
  static unsigned count;
  return ctx_is_only_thread() && chunk->cards[ctx_chunk_offset(address) / CTX_CARD] == CTX_STALE &&
         ctx_is_private_in_line(chunk, address, size) && ++count % PERIOD;
}

static void open_card(struct ctx_chunk *chunk, uintptr_t address, uint64_t size) {
  uint8_t loan = ctx_loan_of(chunk, address, CTX_AMONG_ANYTHING);
  if (loan & CTX_IS_SHARED)
    return;
  fault_as_store_would(address, loan);
  if (chunk->cards[ctx_chunk_offset(address) / CTX_CARD] == CTX_CLEAN &&
      may_be_shared(address, loan))
    ctx_expect_concurrent_readers();
  if (!(loan & (CTX_SOME_LENT | CTX_IS_UNREADABLE))) {
    ctx_card_open(chunk, ctx_chunk_offset(address), CTX_DIRTY);
    if (!(CTX_LOAD(*ctx_loan_at(chunk, address)) & CTX_SOME_LENT))
      return;
  }
  if (!(loan & CTX_IS_UNREADABLE) && may_stay_closed(chunk, address, size))
    return;
  ctx_lent_lock();
  *ctx_loan_at(chunk, address) &= ~CTX_IS_UNREADABLE;
  ctx_finish_taking(chunk, address);
  ctx_lent_list(chunk, address);
  ctx_card_open(chunk, ctx_chunk_offset(address),
                ctx_is_only_thread() ? CTX_DIRTY : CTX_DIRTY_BUT_FOR_POINTERS);
  ctx_lent_unlock();
}

/* Another thread may scan the card between this hook and its store. And shared memory is never
 * scanned, since another process could truncate it. */
static void lend_values(const struct ctx_access *access) {
  for (uint64_t at = 0; at + 8 <= access->size; at += 8) {
    uint64_t word = ctx_read(access->value + at, 8);
    if (ctx_may_hold_objects(word & ctx_low_bits(48)) && ctx_is_marked_lent(access->address + at))
      ctx_lend((const void *)word);
  }
}

bool ctx_open_cards(const struct ctx_access *access) {
  uintptr_t end = access->address + access->size;
  bool is_shared = false, is_dirty = true;
  for (uintptr_t at = access->address; at < end; at = ctx_round_down(at, CTX_CARD) + CTX_CARD) {
    struct ctx_chunk *chunk = ctx_chunk_for(at);
    uint64_t skipped = access->off ? __builtin_ctzll(~(access->off >> (at - access->address))) : 0;
    if (!chunk || at % CTX_CARD + skipped >= CTX_CARD)
      continue;
    const uint8_t *card = &chunk->cards[ctx_chunk_offset(at) / CTX_CARD];
    if (!(*card & CTX_DIRTY))
      open_card(chunk, at + skipped, end - at - skipped);
    is_dirty &= *card == CTX_DIRTY;
    is_shared |= *ctx_loan_at(chunk, at) & CTX_IS_SHARED;
  }
  if (!is_dirty && !access->is_fill && !ctx_float_size(access->lane))
    lend_values(access);
  return is_shared;
}
