/* follow.h: turns the callbacks of an OpenMP runtime into the events of sync_events.h.
 * A callback declares only as many of its parameters as it uses. */
#ifndef CTX_INTERCEPTORS_OPENMP_FOLLOW_H
#define CTX_INTERCEPTORS_OPENMP_FOLLOW_H

#include "interceptors/openmp/ompt.h"

void ctx_openmp_follow_tasks(ompt_lookup *lookup);
void ctx_openmp_follow_locks(ompt_lookup *lookup);

#endif
