/* counted.h: turns the threads' counters and tables into rows, and into the list of blind spots. */
#ifndef CTX_LIFECYCLE_OUTPUT_COUNTED_H
#define CTX_LIFECYCLE_OUTPUT_COUNTED_H

#include "core/paths/tree_counts.h"

/* Call with the lock held, before any client's analysis is in the profile. */
void ctx_counted_collect(struct ctx_paths *paths, struct ctx_tree_counts *counts);

#endif
