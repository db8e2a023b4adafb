/* openmp.c: becomes an OpenMP runtime's tool, to learn through OMPT the order that it keeps. */
#ifndef CTX_STATIC_LINK

#include "core/clients/sync_events.h"
#include "interceptors/interpose.h"
#include "interceptors/openmp/follow.h"

static int initialize(ompt_lookup *lookup) {
  ctx_openmp_follow_tasks(lookup);
  ctx_openmp_follow_locks(lookup);
  return true;
}

static void finalize(void) {}

/* With no client to tell, the program's other tools are left to be found as usual. */
CTX_INTERCEPTOR(struct ompt_tool *, ompt_start_tool, unsigned version, const char *runtime) {
  static struct ompt_tool tool = {initialize, finalize, NULL};
  if (ctx_sync_matters())
    return &tool;
  return CTX_REAL(ompt_start_tool) ? CTX_REAL(ompt_start_tool)(version, runtime) : NULL;
}

#endif
