/* hooks.h: the accesses that the hooks and the models of libc share. */
#ifndef CTX_CORE_ACCESSES_HOOKS_H
#define CTX_CORE_ACCESSES_HOOKS_H

#include "core/accesses/access.h"

/* These also count the bytes. A store's `old` is dropped if values are not compared. */
void ctx_access_load(struct ctx_access access);
void ctx_access_store(struct ctx_access access);

/* A store that has been made, over bytes that were named to ctx_call_may_store. */
struct ctx_call;
void ctx_access_stored(const struct ctx_call *call, struct ctx_access access);

/* The same while an add-on runs. `is_counted` says that a site's counter has the bytes. */
void ctx_tagged_load(const struct ctx_access *access, bool is_counted);
void ctx_tagged_store(const struct ctx_access *access, bool is_counted);

/* The default analyses' part in an access that was routed, and in any while an add-on runs. */
#define CTX_DECLARE_HISTORY(kind, type)                                                            \
  void ctx_tagged_load_##kind(uintptr_t address, type bits, uint32_t handle);                      \
  void ctx_tagged_store_##kind(uintptr_t address, type bits, uint32_t handle);                     \
  void ctx_tagged_write_##kind(uintptr_t address, type bits, uint32_t handle);                     \
  void ctx_history_load_##kind(uintptr_t address, type bits, uint32_t handle);                     \
  void ctx_history_store_##kind(uintptr_t address, type bits, uint32_t handle);
#define CTX_DECLARE_SCALAR_HISTORY(kind, ...) CTX_DECLARE_HISTORY(kind, uint64_t)
#define CTX_DECLARE_VECTOR_HISTORY(kind, ...) CTX_DECLARE_HISTORY(kind, ctxsan_bits128)
CTXSAN_EACH_SCALAR(CTX_DECLARE_SCALAR_HISTORY)
CTXSAN_EACH_VECTOR(CTX_DECLARE_VECTOR_HISTORY)

void ctx_atomics_forked(void);

#endif
