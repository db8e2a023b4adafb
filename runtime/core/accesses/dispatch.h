/* dispatch.h: where an access goes: to the clients, and then to the shadow's analysis. */
#ifndef CTX_CORE_ACCESSES_DISPATCH_H
#define CTX_CORE_ACCESSES_DISPATCH_H

#include "core/shadow/access.h"

/* The hooks for the analyses that now run. Call with the lock held, before the clients get a new
 * generation. `uses_shadow` says that the shadow's analysis is among them. */
const struct ctxsan_access_hooks *ctx_dispatch_choose(bool uses_shadow);

/* For the models of libraries. These also count the bytes. */
void ctx_access_load(struct ctx_access access);
void ctx_access_store(struct ctx_access access);

/* A store that has been made, over bytes that were named to ctx_call_may_store. */
struct ctx_call;
void ctx_access_stored(const struct ctx_call *call, struct ctx_access access);

void ctx_atomics_forked(void);

#endif
