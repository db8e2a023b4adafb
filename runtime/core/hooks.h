/* hooks.h: the accesses that the hooks and the models of libc share. */
#ifndef CTX_CORE_HOOKS_H
#define CTX_CORE_HOOKS_H

#include "core/range.h"

/* These also count the bytes. A store's `old` is dropped if values are not compared. */
void ctx_access_load(struct ctx_access access);
void ctx_access_store(struct ctx_access access);

void ctx_atomics_forked(void);

#endif
