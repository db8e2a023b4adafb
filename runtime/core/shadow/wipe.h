/* wipe.h: zeroes sparse memory that is likely to be used again soon, as between two bursts. */
#ifndef CTX_CORE_SHADOW_WIPE_H
#define CTX_CORE_SHADOW_WIPE_H

#include <stdbool.h>
#include <stddef.h>

/* The range must lie in one private mapping. Parts that were not used since the last time go back
 * to the system, unless it `keeps_idle`. */
void ctx_wipe(void *begin, size_t size, bool keeps_idle);

/* Zeroes memory, but writes only where it must, so that pages never used stay unused. Returns
 * whether it wrote. */
bool ctx_clear_sparingly(char *at, size_t size);

#endif
