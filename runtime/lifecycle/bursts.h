/* bursts.h: the clock of sample=N. Its time is the work that all threads have done.
 *
 * The run is cut into periods, each with one short burst of 1/N of its length at a random place,
 * so every access has the same chance to be watched. Each time the run has tripled, there is also a
 * long burst, of 1/N of it. Periods grow with the run, but stay many. */
#ifndef CTX_LIFECYCLE_BURSTS_H
#define CTX_LIFECYCLE_BURSTS_H

#include <stdbool.h>
#include <stdint.h>

void ctx_bursts_init(void);
/* A run that is not sampled is one such burst. */
bool ctx_in_short_burst(void);

/* The work that a thread may do before it looks at the clock again. */
int64_t ctx_bursts_grant(void);
/* Returns whether a burst or a gap is now over. */
bool ctx_bursts_spend(int64_t work);
/* Call with the lock held. Unless another thread has just done so, it begins the next stage. That
 * stage's time runs from the end of `apply`, during which other threads go on. */
void ctx_bursts_turn(void (*apply)(void));

#endif
