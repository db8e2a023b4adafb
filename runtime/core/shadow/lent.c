#include "core/shadow/lent.h"

#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/contexts/thread.h"
#include "core/modules/globals.h"
#include "core/modules/module.h"
#include "core/shadow/extents.h"
#include "ctxsan/client.h"
#include "platform/modules.h"

enum { LINES = CTX_CARD / CTX_LINE, LENT_FLAGS = CTX_SOME_LENT | CTX_ALL_LENT };
enum { LONGEST_LIST = 1 << 14, PATIENCE_MS = 200 };

bool ctx_lent_is_pending;

static uintptr_t unseen_begin = UINTPTR_MAX, unseen_end;

/* ---- The list ------------------------------------------------------------------------------
 * The cards' own flags are the truth, and the list only saves looking for them. It is given up if
 * it is full, or if a signal handler may have changed it under the code that it interrupted. */

static struct ctxsan_lock lock;
static volatile bool is_changing, is_list_lost;
static uint32_t list_length;
static uintptr_t list[LONGEST_LIST];

static void lose_list(void) { is_list_lost = ctx_lent_is_pending = true; }

void ctx_lent_lock(void) {
  ctx_spin_lock(&lock, PATIENCE_MS);
  if (is_changing)
    lose_list();
  is_changing = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void ctx_lent_unlock(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (!is_changing)
    lose_list();
  is_changing = false;
  ctxsan_unlock(&lock);
}

void ctx_lent_forked(void) { lock.owner = NULL; }

void ctx_lent_await_scan(void) {
  if (ctx_is_only_thread())
    return;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (CTX_UNLIKELY(CTX_LOAD(lock.owner))) {
    ctx_lent_lock();
    ctx_lent_unlock();
  }
}

/* The card's next store takes the slow path. A thread that is opening the card looks at its loan
 * afterwards, so one of the two sees the other's change. */
static void close_card(struct ctx_chunk *chunk, uintptr_t address) {
  uint8_t *card = &chunk->cards[ctx_chunk_offset(address) / CTX_CARD];
  if (!ctx_is_only_thread())
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (CTX_LOAD(*card) & CTX_DIRTY)
    CTX_STORE(*card, CTX_STALE);
}

void ctx_lent_list(struct ctx_chunk *chunk, uintptr_t address) {
  uint8_t *loan = ctx_loan_at(chunk, address);
  if (*loan & (CTX_IS_LISTED | CTX_IS_SHARED) || !(*loan & CTX_SOME_LENT))
    return;
  CTX_STORE(*loan, *loan | CTX_IS_LISTED);
  CTX_STORE(ctx_lent_is_pending, true);
  uint32_t length = list_length;
  if (length == LONGEST_LIST)
    return lose_list();
  list[length] = ctx_round_down(address, CTX_CARD);
  list_length = length + 1;
}

static void unlist(uintptr_t card, void (*visit)(struct ctx_chunk *, uintptr_t)) {
  struct ctx_chunk *chunk = ctx_chunk_at(card);
  uint8_t loan = chunk ? *ctx_loan_at(chunk, card) : 0;
  if (!(loan & CTX_IS_LISTED))
    return;
  CTX_STORE(*ctx_loan_at(chunk, card),
            (loan & ~CTX_IS_LISTED) | (ctx_is_only_thread() ? 0 : CTX_WAS_TAKEN));
  close_card(chunk, card);
  visit(chunk, card);
}

static void drain_list(void (*visit)(struct ctx_chunk *, uintptr_t)) {
  for (uint32_t length; (length = list_length);) {
    list_length = length - 1;
    unlist(list[length - 1], visit);
  }
}

static void drain_chunk(uintptr_t begin, void (*visit)(struct ctx_chunk *, uintptr_t)) {
  const struct ctx_chunk *chunk = ctx_chunk_at(begin);
  for (unsigned end = sizeof chunk->loans; chunk && end; end -= 8)
    if (ctx_read(&chunk->loans[end - 8], 8) & ctx_repeat(CTX_IS_LISTED, 8))
      for (uintptr_t card = end; card-- > end - 8;) {
        unlist(begin + card * CTX_CARD, visit);
        drain_list(visit);
      }
}

/* This must not wait for the core's lock: a thread that forks holds that while it waits for malloc,
 * and we may be in a handler that has interrupted malloc. */
void ctx_lent_drain(void (*visit)(struct ctx_chunk *, uintptr_t)) {
  drain_list(visit);
  while (CTX_UNLIKELY(is_list_lost)) {
    is_list_lost = false;
    for (uintptr_t at = 0; at < UINT64_C(1) << CTX_ADDRESS_BITS;) {
      uint64_t later = ctx_read(&ctx_occupied[(at >> 38) * 8], 8) >> (at >> 32) % 64;
      if (later & 1 && ctx_chunk_at(at))
        drain_chunk(at, visit);
      at += later & 1 ? CTX_CHUNK : (later ? 1 : 64 - (at >> 32) % 64) << 32;
    }
  }
  CTX_STORE(ctx_lent_is_pending, false);
}

/* ---- A card's bytes -------------------------------------------------------------------------- */

struct card {
  uintptr_t begin;
  uint8_t loan;
  uint64_t lent[LINES];
};

/* The bits of a line that lie in a range. */
CTX_INLINE uint64_t bits_within(uintptr_t line, uintptr_t begin, uintptr_t end) {
  return ctx_low_bits(ctx_min(end - line, CTX_LINE)) & UINT64_MAX << (ctx_max(begin, line) - line);
}

static void paint(struct card *card, uintptr_t begin, uintptr_t end, bool is_lent) {
  begin = ctx_max(begin, card->begin);
  end = ctx_min(end, card->begin + CTX_CARD);
  for (uintptr_t line = ctx_round_down(begin, CTX_LINE); line < end; line += CTX_LINE) {
    uint64_t *bits = &card->lent[(line - card->begin) / CTX_LINE];
    *bits =
        is_lent ? *bits | bits_within(line, begin, end) : *bits & ~bits_within(line, begin, end);
  }
}

static uint8_t summary_of(const struct card *card) {
  uint64_t any = 0, all = UINT64_MAX;
  for (unsigned line = 0; line < LINES; line++) {
    any |= card->lent[line];
    all &= card->lent[line];
  }
  return (card->loan & ~LENT_FLAGS) | (any ? CTX_SOME_LENT : 0) | (~all ? 0 : CTX_ALL_LENT);
}

static void paint_regions(struct card *card, enum ctx_layer layer) {
  struct ctx_object region = {.end = card->begin};
  while (region.end < card->begin + CTX_CARD && ctx_regions_next(layer, region.end, &region) &&
         region.begin < card->begin + CTX_CARD) {
    paint(card, region.begin, region.end, region.flags & CTX_OBJECT_LENT);
    card->loan |= region.flags & CTX_OBJECT_SHARED ? CTX_IS_SHARED : 0;
  }
}

static bool has_small_block(uintptr_t card) {
  struct ctx_chunk *chunk = ctx_chunk_at(card);
  uint64_t any = 0;
  for (unsigned at = 0; chunk && chunk->has_extents[CTX_BLOCKS] && at < CTX_CARD;
       at += CTX_EXTENT_UNIT)
    any |= *ctx_extent_at(chunk, CTX_BLOCKS, card + at);
  return any;
}

/* A small object classifies its cards as it begins, unless nothing is watched then. */
static struct card classify(uintptr_t begin, enum ctx_neighbours neighbours) {
  struct card card = {begin, CTX_IS_CLASSIFIED, {0}};
  uintptr_t end = begin + CTX_CARD;
  struct ctx_object object;
  bool is_in_region = ctx_regions_next(CTX_OUTER, begin, &object) && object.begin < end;
  bool is_in_module = ctx_module_at(begin);
  if ((is_in_region && object.kind == CTXSAN_OBJECT_HEAP) ||
      (ctx_has_missed_loans && has_small_block(begin)))
    neighbours = CTX_AMONG_BLOCKS;
  if (!is_in_region && !is_in_module && neighbours != CTX_AMONG_BLOCKS &&
      !ctx_segment_at(begin, &(struct ctx_segment){0}))
    card.loan |= CTX_IS_FOREIGN;
  bool has_strangers = neighbours == CTX_AMONG_ANYTHING || is_in_module || ctx_has_missed_loans ||
                       (neighbours == CTX_AMONG_BLOCKS && begin < unseen_end && end > unseen_begin);
  paint(&card, begin, end, has_strangers);
  for (object.end = begin;
       is_in_module && ctx_global_next(object.end, &object) && object.begin < end;)
    paint(&card, object.begin, object.end, object.flags & CTX_OBJECT_LENT);
  paint_regions(&card, CTX_OUTER);
  paint_regions(&card, CTX_INNER);
  return card;
}

/* Call these two with the lock held. */
static void save(struct ctx_chunk *chunk, const struct card *card) {
  uint8_t loan = summary_of(card);
  ctx_touch(chunk, ctx_chunk_offset(card->begin));
  if ((loan & LENT_FLAGS) == CTX_SOME_LENT)
    for (unsigned line = 0; line < LINES; line++)
      CTX_STORE(chunk->lent[ctx_chunk_offset(card->begin) / CTX_LINE + line], card->lent[line]);
  CTX_STORE(*ctx_loan_at(chunk, card->begin), loan);
}

static void change(struct ctx_chunk *chunk, uintptr_t address, uintptr_t begin, uintptr_t end,
                   bool is_lent) {
  struct card card;
  card.begin = ctx_round_down(address, CTX_CARD);
  card.loan = CTX_LOAD(*ctx_loan_at(chunk, address));
  for (unsigned line = 0; line < LINES; line++)
    card.lent[line] = ctx_lent_bits(chunk, card.loan, card.begin + line * CTX_LINE);
  if (!card.loan)
    card = classify(card.begin, CTX_AMONG_ANYTHING);
  paint(&card, begin, end, is_lent);
  save(chunk, &card);
  if (is_lent)
    close_card(chunk, address);
}

CTX_NOINLINE static void classify_first(struct ctx_chunk *chunk, uintptr_t address,
                                        enum ctx_neighbours neighbours) {
  struct card card = classify(ctx_round_down(address, CTX_CARD), neighbours);
  uint8_t *loan = ctx_loan_at(chunk, address), none = 0;
  if ((summary_of(&card) & LENT_FLAGS) != CTX_SOME_LENT) {
    ctx_touch(chunk, ctx_chunk_offset(address));
    CTX_SWAP_IF(*loan, &none, summary_of(&card));
    return;
  }
  ctx_lent_lock();
  if (!*loan)
    save(chunk, &card);
  ctx_lent_unlock();
}

uint8_t ctx_loan_of(struct ctx_chunk *chunk, uintptr_t address, enum ctx_neighbours neighbours) {
  if (CTX_UNLIKELY(!CTX_LOAD(*ctx_loan_at(chunk, address))))
    classify_first(chunk, address, neighbours);
  return CTX_LOAD(*ctx_loan_at(chunk, address));
}

/* ---- Ranges ---------------------------------------------------------------------------------- */

/* Steps `at` to a range's first byte in each of its cards, but for those that have no chunk. */
#define FOR_EACH_CARD(chunk, at, begin, end)                                                       \
  for (uintptr_t at = (begin); at < (end); at = (at | (((chunk) ? CTX_CARD : CTX_CHUNK) - 1)) + 1) \
    if (((chunk) = ctx_chunk_at(at)))

/* Whether the bytes from `at` to the end of the range or of the card are already so. */
CTX_INLINE bool is_as_wanted(const struct ctx_chunk *chunk, uint8_t loan, uintptr_t at,
                             uintptr_t end, bool is_lent) {
  if ((loan & LENT_FLAGS) != CTX_SOME_LENT)
    return !(loan & CTX_SOME_LENT) == !is_lent;
  end = ctx_min(end, (at | (CTX_CARD - 1)) + 1);
  for (uintptr_t line = ctx_round_down(at, CTX_LINE); line < end; line += CTX_LINE)
    if ((ctx_lent_bits(chunk, loan, line) ^ -(uint64_t)is_lent) & bits_within(line, at, end))
      return false;
  return true;
}

void ctx_lent_begin(uintptr_t begin, uint64_t size, bool is_lent, enum ctx_neighbours neighbours) {
  /* A pointer that is stored where there is no shadow cannot be followed. */
  is_lent |= CTX_UNLIKELY(ctx_losses.shadow);
  struct ctx_chunk *chunk;
  FOR_EACH_CARD(chunk, at, begin, begin + size) {
    if (neighbours == CTX_AMONG_BLOCKS && size >= CTX_EXTENT_BACK && !*ctx_loan_at(chunk, at))
      continue; /* Its region will say. */
    uint8_t loan = ctx_loan_of(chunk, at, neighbours);
    if (loan & CTX_IS_SHARED || is_as_wanted(chunk, loan, at, begin + size, is_lent))
      continue;
    ctx_lent_lock();
    change(chunk, at, begin, begin + size, is_lent);
    ctx_lent_unlock();
  }
}

void ctx_lent_mark(uintptr_t begin, uintptr_t end, bool all) {
  struct ctx_chunk *chunk;
  FOR_EACH_CARD(chunk, at, begin, end) {
    bool was_used = *ctx_loan_at(chunk, at);
    change(chunk, at, begin, end, true);
    if (was_used || all)
      ctx_lent_list(chunk, at);
  }
}

void ctx_lent_forget(uintptr_t begin, uint64_t size) {
  struct ctx_chunk *chunk;
  ctx_lent_lock();
  FOR_EACH_CARD(chunk, at, begin, begin + size) {
    if (!*ctx_loan_at(chunk, at))
      continue;
    CTX_STORE(*ctx_loan_at(chunk, at), 0);
    close_card(chunk, at);
  }
  ctx_lent_unlock();
}

/* A closed card's next store finds out whether it will fault. */
bool ctx_lent_protect(uintptr_t begin, uint64_t size, bool is_readable) {
  struct ctx_chunk *chunk;
  bool is_used = false;
  ctx_lent_lock();
  FOR_EACH_CARD(chunk, at, begin, begin + size) {
    uint8_t *loan = ctx_loan_at(chunk, at), before = *loan;
    if (!before)
      continue;
    is_used = true;
    CTX_STORE(*loan, is_readable ? before & ~CTX_IS_UNREADABLE : before | CTX_IS_UNREADABLE);
    close_card(chunk, at);
    if (is_readable && before & CTX_IS_UNREADABLE) /* Its pointers may be yet to be followed. */
      ctx_lent_list(chunk, at);
  }
  ctx_lent_unlock();
  return is_used;
}

void ctx_lent_unseen_blocks(uintptr_t begin, uintptr_t end) {
  unseen_begin = ctx_min(unseen_begin, begin);
  unseen_end = ctx_max(unseen_end, end);
}
