/* family.h: tells the first instrumented process from those that descend from it.
 *
 * A note in the environment would be seen by the program, and lost when a child is given another.
 * So the first process marks its soft RLIMIT_LOCKS, which Linux has long ceased to enforce, and
 * which survives fork, exec, uninstrumented programs and the parent's death. */
#ifndef CTX_LIFECYCLE_RUN_FAMILY_H
#define CTX_LIFECYCLE_RUN_FAMILY_H

#include "common/support/arena.h"

#include <stdbool.h>

/* The options of the `ctxsan run` that this process descends from, or "". */
const char *ctx_family_options(struct ctx_arena *arena);

/* After ctx_run_init. */
void ctx_family_init(void);

/* In the parent of a fork. */
void ctx_family_add_child(void);

bool ctx_is_descendant(void);

/* Whether this is the first process, and an instrumented descendant of it has begun. */
bool ctx_has_descendants(void);

#endif
