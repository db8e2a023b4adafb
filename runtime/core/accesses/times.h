/* times.h: when each byte was last stored and loaded, for the scope add-on. loops.h has the clock.
 */
#ifndef CTX_CORE_ACCESSES_TIMES_H
#define CTX_CORE_ACCESSES_TIMES_H

#include "core/accesses/access.h"

/* Gives these bytes' handles, which have just been set, a time. */
void ctx_stamp(uintptr_t begin, uint64_t size, enum ctx_side side, uint64_t time);

/* The time of a calloc whose pages are only noted as zeroed. */
void ctx_note_calloc_time(uintptr_t begin);
uint64_t ctx_calloc_time(uintptr_t inside);

#endif
