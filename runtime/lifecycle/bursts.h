/* bursts.h: the clock of sample=N. Its time is the work that all threads have done.
 *
 * The run is cut into periods, each with one short burst at a random place, so every access has the
 * same chance to be watched. Periods grow with the run, but stay many. Now and then there is also a
 * long burst, of 1/N of the run so far.
 *
 * Library calls are timed in windows that are placed as short bursts are, but mostly fall in gaps.
 * A burst slows the calls in it, and is too small a sample for their rare slow cases. */
#ifndef CTX_LIFECYCLE_BURSTS_H
#define CTX_LIFECYCLE_BURSTS_H

#include "core/contexts/timer.h"

void ctx_bursts_init(void);

/* What a call that is timed now stands for. */
struct ctx_timer_scales ctx_bursts_timer_scales(void);

/* The work that a thread may do before it looks at the clock again. */
int64_t ctx_bursts_grant(void);
/* Returns whether it is time for a turn. */
bool ctx_bursts_spend(int64_t work);
/* Call with the lock held. Unless another thread has just done so, it begins the next stage. That
 * stage's time runs from the end of `apply`, during which other threads go on. */
void ctx_bursts_turn(void (*apply)(void));

#endif
