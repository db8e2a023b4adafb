/* bursts.h: the clock of sample=N. Its time is the work that all threads have done.
 *
 * The run is cut into periods, each with one burst of 1/N of its length at a random place, so every
 * access has the same chance to be watched. Periods grow with the run: a short program still gets
 * many bursts, and a long one gets bursts long enough to hold distant pairs. */
#ifndef CTX_LIFECYCLE_BURSTS_H
#define CTX_LIFECYCLE_BURSTS_H

#include <stdbool.h>
#include <stdint.h>

void ctx_bursts_init(void);
bool ctx_in_burst(void);

/* The work that a thread may do before it looks at the clock again. */
int64_t ctx_bursts_grant(void);
/* Returns whether a burst or a gap is now over. */
bool ctx_bursts_spend(int64_t work);
/* Call with the lock held. Returns false if another thread has turned the clock already. */
bool ctx_bursts_turn(void);

#endif
