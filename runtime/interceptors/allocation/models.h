/* models.h: the functions that begin, end and protect heap blocks and mappings.
 *
 * Interceptors see every caller, but not a program's own malloc, nor any when a host loads us with
 * dlopen. Models see those, but only from instrumented code. So there are both, and an event that
 * both report counts once. */
#ifndef CTX_INTERCEPTORS_ALLOCATION_MODELS_H
#define CTX_INTERCEPTORS_ALLOCATION_MODELS_H

#include "core/calls/call.h"

const struct ctx_model *ctx_allocator_model(const char *symbol, const void *address);
/* For a bare system call, which no interceptor sees. */
const struct ctx_model *ctx_mapping_model(const char *symbol);

/* System V's shared memory. */
void ctx_segment_attached(int id, void *segment);
void ctx_segment_detaching(const void *segment);

/* Whether the process's calls reach the interceptors. */
extern bool ctx_heap_is_intercepted, ctx_mappings_are_intercepted;

#endif
