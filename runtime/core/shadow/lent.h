/* lent.h: which bytes uninstrumented code can reach. calls/escape.h says how they come to be so.
 *
 * A byte is lent unless it is known to be private: part of an object that instrumented code began,
 * and that has not been handed out. A card's `loan` says whether it has lent bytes, and a bit for
 * each byte says which, if only some are. A card is classified when it is first needed, so a large
 * object costs only what is touched.
 *
 * Invariant: a card that has lent bytes takes the fast paths' stores only while it is listed. */
#ifndef CTX_CORE_SHADOW_LENT_H
#define CTX_CORE_SHADOW_LENT_H

#include "core/shadow/shadow.h"

/* What else may lie in a new object's cards. */
enum ctx_neighbours {
  CTX_AMONG_ANYTHING,
  CTX_AMONG_BLOCKS,    /* Only the allocator's headers, and blocks whose beginnings will be seen. */
  CTX_AMONG_VARIABLES, /* Only the frames of instrumented functions, until a callback says not. */
};

CTX_INLINE uint8_t *ctx_loan_at(struct ctx_chunk *chunk, uintptr_t address) {
  return &chunk->loans[ctx_chunk_offset(address) / CTX_CARD];
}

/* A bit for each lent byte of the line that holds this address. */
CTX_INLINE uint64_t ctx_lent_bits(const struct ctx_chunk *chunk, uint8_t loan, uintptr_t address) {
  return loan & CTX_ALL_LENT    ? UINT64_MAX
         : loan & CTX_SOME_LENT ? chunk->lent[ctx_chunk_offset(address) / CTX_LINE]
                                : 0;
}

/* False if its card has yet to be classified. */
CTX_INLINE bool ctx_is_marked_lent(uintptr_t address) {
  struct ctx_chunk *chunk = ctx_chunk_at(address);
  return chunk && ctx_lent_bits(chunk, CTX_LOAD(*ctx_loan_at(chunk, address)), address) >>
                          address % CTX_LINE &
                      1;
}

/* Whether these bytes, at least one, lie in one line and are known to be private. */
CTX_INLINE bool ctx_is_private_in_line(struct ctx_chunk *chunk, uintptr_t address, uint64_t size) {
  uint8_t loan = CTX_LOAD(*ctx_loan_at(chunk, address));
  return loan && size - 1 < CTX_LINE - address % CTX_LINE &&
         !(ctx_lent_bits(chunk, loan, address) >> address % CTX_LINE & ctx_low_bits(size));
}

/* The loan of the card at this address, which is classified if need be. */
uint8_t ctx_loan_of(struct ctx_chunk *chunk, uintptr_t address, enum ctx_neighbours neighbours);

/* An object begins, with no history. One that is a region must have been added first. */
void ctx_lent_begin(uintptr_t begin, uint64_t size, bool is_lent, enum ctx_neighbours neighbours);
/* These pages are about to be mapped anew or unmapped, so nothing is known of their cards. */
void ctx_lent_forget(uintptr_t begin, uint64_t size);
/* These pages change their protection. Returns whether any of them was in use. */
bool ctx_lent_protect(uintptr_t begin, uint64_t size, bool is_readable);
/* Call this between erasing an object's history and giving up its memory. */
void ctx_lent_await_scan(void);

/* Heap blocks may begin unseen in this range. */
void ctx_lent_unseen_blocks(uintptr_t begin, uintptr_t end);

/* ---- The list of cards that a call out must visit. Hold the lock for all of these. ---------- */

/* It makes no system call, and a signal handler passes it if its own thread holds it. */
void ctx_lent_lock(void);
void ctx_lent_unlock(void);
void ctx_lent_forked(void);

/* These bytes are lent from now on. Their cards are listed, if they were stored to or `all`. */
void ctx_lent_mark(uintptr_t begin, uintptr_t end, bool all);
void ctx_lent_list(struct ctx_chunk *chunk, uintptr_t address);
/* Unlists and visits each card, and those that the visits list. */
void ctx_lent_drain(void (*visit)(struct ctx_chunk *chunk, uintptr_t card));

/* Read with no lock: whether a card may be listed, or another thread is still visiting one. */
extern CTX_HIDDEN bool ctx_lent_is_pending;

#endif
