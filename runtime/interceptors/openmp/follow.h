/* follow.h: turns the callbacks of an OpenMP runtime into the events of sync_events.h.
 * A callback declares only as many of its parameters as it uses. */
#ifndef CTX_INTERCEPTORS_OPENMP_FOLLOW_H
#define CTX_INTERCEPTORS_OPENMP_FOLLOW_H

#include "core/calls/call.h"
#include "interceptors/openmp/ompt.h"

void ctx_openmp_follow_tasks(ompt_lookup *lookup);
void ctx_openmp_follow_locks(ompt_lookup *lookup);

/* What OMPT does not tell of the memory of tasks. */
const struct ctx_model *ctx_openmp_model(const char *symbol, const void *address);

#endif
