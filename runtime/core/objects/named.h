/* named.h: the global variables that uninstrumented code can name, and so need not be handed. */
#ifndef CTX_CORE_OBJECTS_NAMED_H
#define CTX_CORE_OBJECTS_NAMED_H

#include "core/base/common.h"

/* A module has come, or one has turned out to hold uninstrumented code. */
extern CTX_HIDDEN bool ctx_named_is_pending;
void ctx_lend_named(void);

/* This uninstrumented function may run. If it was linked into an instrumented module, it can name
 * all of that module's variables that have external linkage. */
void ctx_named_by(const void *function);

#endif
