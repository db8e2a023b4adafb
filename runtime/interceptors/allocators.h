/* allocators.h: the functions that begin and end heap blocks and mappings.
 *
 * Interceptors see every caller, but not a program's own malloc, nor any when a host loads us with
 * dlopen. Models (core/calls/call.h) see those, but only from instrumented code. So there are both,
 * and an event that both report counts once. */
#ifndef CTX_INTERCEPTORS_ALLOCATORS_H
#define CTX_INTERCEPTORS_ALLOCATORS_H

#include "core/shadow/shadow.h"

void ctx_allocators_init(void);

/* Under a limit on address space, shadow memory may be why an allocation of this size failed.
 * If this returns true the shadow is gone, and stays away until ctx_shadow_resume. */
bool ctx_freed_address_space(uint64_t size);

/* Evaluates `call` again if it gave `failure` and room could be made. */
#define CTX_RETRYING(call, failure, size)                                                          \
  __extension__({                                                                                  \
    __auto_type result = call;                                                                     \
    if (CTX_UNLIKELY(result == (failure)) && (size) && ctx_freed_address_space(size)) {            \
      result = call;                                                                               \
      ctx_shadow_resume();                                                                         \
    }                                                                                              \
    result;                                                                                        \
  })

/* For a bare system call, which no interceptor sees. */
const struct ctx_model *ctx_mapping_model(const char *symbol);

/* System V's shared memory. */
void ctx_segment_attached(int id, void *segment);
void ctx_segment_detaching(const void *segment);

/* Whether the process's calls reach the interceptors. */
extern bool ctx_heap_is_intercepted, ctx_mappings_are_intercepted;

#endif
