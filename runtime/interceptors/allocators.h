/* allocators.h: the interceptors of the functions that allocation/models.h describes. */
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

#endif
