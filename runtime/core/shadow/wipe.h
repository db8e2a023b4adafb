/* wipe.h: erases the history that a burst left, in a time that follows what the burst touched. */
#ifndef CTX_CORE_SHADOW_WIPE_H
#define CTX_CORE_SHADOW_WIPE_H

#include "core/shadow/shadow.h"

/* No byte of the chunk has a history or a loan, and it holds no stack variable. */
void ctx_wipe(struct ctx_chunk *chunk);

/* As a burst ends, with the lock held: tells samples.h of the accesses whose partners it may lack.
 */
void ctx_tally_loose_ends(void);

/* Zeroes memory, but writes only where it must, so that pages never used stay unused. */
void ctx_clear_sparingly(void *begin, size_t size);

#endif
