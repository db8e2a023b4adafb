/* shared.h: mappings that other processes can read.
 *
 * Another process can be sure to read between two stores only if this one has signalled it between
 * them. So such memory is taken as read at each call into libc, atomic operation and fork. */
#ifndef CTX_CORE_OBJECTS_SHARED_H
#define CTX_CORE_OBJECTS_SHARED_H

#include "core/common.h"

extern CTX_HIDDEN bool ctx_has_shared;

void ctx_shared_add(uintptr_t begin, uint64_t size);
/* Returns whether any of the range was shared. */
bool ctx_shared_remove(uintptr_t begin, uint64_t size);
void ctx_shared_take_all(void);

CTX_INLINE void ctx_take_shared_as_read(void) {
  if (CTX_UNLIKELY(ctx_has_shared))
    ctx_shared_take_all();
}

#endif
