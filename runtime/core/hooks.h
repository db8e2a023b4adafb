/* hooks.h: the tables of hooks that modules are given, and the accesses that all of them share. */
#ifndef CTX_CORE_HOOKS_H
#define CTX_CORE_HOOKS_H

#include "core/range.h"

/* For the default three analyses; for dead-store alone; and for analyses that need no history. */
extern const struct ctxsan_hook_table ctx_value_hooks, ctx_store_hooks, ctx_idle_hooks;

/* These also count the bytes. A store's `old` is dropped if values are not compared. */
void ctx_access_load(struct ctx_access access);
void ctx_access_store(struct ctx_access access);

CTXSAN_HOOK void ctx_before_atomic(uintptr_t address, uint64_t size, void *old);
CTXSAN_HOOK void ctx_after_atomic(uintptr_t address, uint64_t size, uint32_t handle, uint32_t lane,
                                  const void *old, uint32_t did);
void ctx_atomics_forked(void);

CTXSAN_HOOK void ctx_variable(uintptr_t address, uint64_t size);
CTXSAN_HOOK void ctx_escaping_variable(uintptr_t address, uint64_t size, uint32_t handle);
CTXSAN_HOOK void ctx_variadic(const void *list, uint64_t saved);
CTXSAN_HOOK void ctx_escape(uintptr_t address, uint64_t size);

CTXSAN_HOOK uint32_t ctx_before_call(struct ctxsan_callee *callee, const void *target,
                                     struct ctxsan_call *record, uint64_t shape, uint32_t handle);
CTXSAN_HOOK void ctx_after_call(struct ctxsan_call *record, uint64_t shape, uint32_t handle,
                                uint64_t result);

#endif
