/* time.h: the CPU time that each context takes in the plain build. The pass has a model of
 * instrumented code, which the counters scale, and the core's timer measures the rest. */
#ifndef CTX_ANALYSES_TIME_TIME_H
#define CTX_ANALYSES_TIME_TIME_H

#include "core/paths/tree_counts.h"

/* Call with the lock held, once the other analyses have their rows. `flags` are the profile's. */
void ctx_time_collect(struct ctx_paths *paths, struct ctx_tree_counts counts, uint32_t flags);

#endif
