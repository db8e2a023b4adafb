/* retired.h: counts that have left a thread's record, and are kept for the profile. */
#ifndef CTX_CORE_CONTEXTS_RETIRED_H
#define CTX_CORE_CONTEXTS_RETIRED_H

#include "core/contexts/thread.h"

/* One frame's counters, or with no frame, table entries. */
struct ctx_retired {
  struct ctx_retired *next;
  struct ctx_frame *frame;
  uint32_t number, word_count;
  uint64_t *words;
};

/* Use these three with the lock held. */
extern struct ctx_retired *ctx_retired;
/* Moves aside the counts of a thread that has gone. Returns false if some had to stay. */
bool ctx_retire(struct ctx_thread *thread);
void ctx_retired_forget(void);

/* Call before the counts would grow. In a signal handler they must not move, since the interrupted
 * code may be about to add to one; so they are set aside where they lie, and a new table begins. */
void ctx_retire_in_place(struct ctx_thread *thread);

#endif
