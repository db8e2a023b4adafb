/* collect.h: gathers all that has been counted into a profile. */
#ifndef CTX_LIFECYCLE_OUTPUT_COLLECT_H
#define CTX_LIFECYCLE_OUTPUT_COLLECT_H

#include <stdbool.h>

struct ctx_arena;
struct ctx_profile;

/* Fills in all but the command line and the properties, while other threads may run. It is safe
 * in a signal handler. If `last`, watching stops for good and shadow memory is given back first. */
void ctx_collect(struct ctx_arena *arena, struct ctx_profile *profile, bool last);

#endif
