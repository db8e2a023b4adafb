/* unread.h: finds the bytes of a range that were stored and not read since, through the cards. */
#ifndef CTX_CORE_ACCESSES_UNREAD_H
#define CTX_CORE_ACCESSES_UNREAD_H

#include "core/accesses/shadow.h"

/* Goes up when a card becomes dirty, once there is shared memory. */
extern uint64_t ctx_card_marks;

/* Call after making bytes unread. */
void ctx_cards_mark(struct ctx_chunk *chunk, uint64_t offset, uint64_t size);

/* They count as read from now on. */
void ctx_unread_clear(uintptr_t begin, uint64_t size);

/* Their object ends at this context: blames their stores. */
void ctx_unread_blame(uintptr_t begin, uint64_t size, uint32_t handle);

/* The first address from `begin` on whose card may have unread bytes, or `end`. */
uintptr_t ctx_unread_next(uintptr_t begin, uintptr_t end);

#endif
