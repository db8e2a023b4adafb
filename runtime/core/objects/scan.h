/* scan.h: a card of lent memory, from the store that opens it to the call out that visits it. */
#ifndef CTX_CORE_OBJECTS_SCAN_H
#define CTX_CORE_OBJECTS_SCAN_H

#include "core/shadow/shadow.h"

/* Call this before judging a store that a card has turned away. If the store is going to fault,
 * this does so first. Returns whether the memory is shared, where no byte is ever unread. */
bool ctx_open_cards(const struct ctx_access *access);

/* With lent.h's lock held: takes its lent bytes as read, and lends what the new ones point to. */
void ctx_scan_card(struct ctx_chunk *chunk, uintptr_t card);

/* These bytes may hold pointers, though no store to them was seen. */
void ctx_mark_unscanned(uintptr_t begin, uint64_t size);

#endif
