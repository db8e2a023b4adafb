/* unread.h: finds the bytes of a range that were stored and not read since, through the cards. */
#ifndef CTX_CORE_SHADOW_UNREAD_H
#define CTX_CORE_SHADOW_UNREAD_H

#include "core/shadow/shadow.h"

/* Call before making a card's bytes unread. */
void ctx_card_open(struct ctx_chunk *chunk, uint64_t offset, enum ctx_card state);

/* They count as read from now on. */
void ctx_unread_clear(uintptr_t begin, uint64_t size);

/* Their object ends at this context: blames their stores. */
void ctx_unread_blame(uintptr_t begin, uint64_t size, uint32_t handle);

/* A store that was under way while another thread visited its card may have left bytes unread.
 * Call this with lent.h's lock held, to clear them. */
void ctx_finish_taking(struct ctx_chunk *chunk, uintptr_t address);

#endif
