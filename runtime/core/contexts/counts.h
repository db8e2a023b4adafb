/* counts.h: a thread's counts, by context, earlier context and outcome. */
#ifndef CTX_CORE_CONTEXTS_COUNTS_H
#define CTX_CORE_CONTEXTS_COUNTS_H

#include "core/base/table.h"

/* The outcomes below these are for the shadow's analysis to define. An unknown call has the number
 * of an indirect call's target in place of an earlier context. */
enum { CTX_UNKNOWN_CALL = 15, CTX_OUTCOMES };

/* Each half of a key is a handle below some bits of the outcome. */
#define CTX_HANDLE_BITS 29
/* Lower handles lead to no frame: orphans have base 0, and shadow/patterns.h takes the rest. */
#define CTX_FIRST_HANDLE (1 << 18)

CTX_INLINE uint64_t ctx_count_key(uint32_t handle, uint32_t earlier, unsigned outcome) {
  return (uint64_t)(earlier | outcome / 8 << CTX_HANDLE_BITS) << 32 |
         (handle | outcome << CTX_HANDLE_BITS);
}
CTX_INLINE uint32_t ctx_key_handle(uint64_t key) { return key & ctx_low_bits(CTX_HANDLE_BITS); }
CTX_INLINE uint32_t ctx_key_earlier(uint64_t key) { return ctx_key_handle(key >> 32); }
CTX_INLINE unsigned ctx_key_outcome(uint64_t key) {
  return (key >> (32 + CTX_HANDLE_BITS)) * 8 + ((uint32_t)key >> CTX_HANDLE_BITS);
}

/* What is mixed into a key for an object or a scope. It leaves the outcome alone. */
CTX_INLINE uint64_t ctx_salt(uint32_t number, uint64_t factor) {
  return number * factor &
         ctx_count_key(ctx_low_bits(CTX_HANDLE_BITS), ctx_low_bits(CTX_HANDLE_BITS), 0);
}
CTX_INLINE uint64_t ctx_object_salt(uint32_t object) {
  return ctx_salt(object, 0x9E3779B97F4A7C15);
}
CTX_INLINE uint64_t ctx_scope_salt(uint32_t scope) { return ctx_salt(scope, 0xD6E8FEB86659FD93); }

CTX_EXPORT void __ctxsan_count(uint64_t key, uint64_t amount);

CTX_INLINE struct ctx_entry *ctx_count_home(uint64_t key) {
  uint64_t mask = *(volatile uint64_t *)&__ctxsan_tls.pair_mask; /* First, as in table.h. */
  return ctx_table_home(*(void *volatile *)&__ctxsan_tls.pairs, mask, key);
}

CTX_INLINE bool ctx_add_if_holds(struct ctx_entry *entry, uint64_t key, uint64_t amount) {
  if (CTX_UNLIKELY(entry->key != key))
    return false;
  entry->value += amount;
  return true;
}

CTX_INLINE bool ctx_try_count(uint64_t key, uint64_t amount) {
  return ctx_add_if_holds(ctx_count_home(key), key, amount);
}

/* As above, but these search past the key's home. */
CTX_INLINE struct ctx_entry *ctx_count_probe(uint64_t key) {
  uint64_t mask = CTX_LOAD(__ctxsan_tls.pair_mask);
  struct ctx_table table = {CTX_LOAD(__ctxsan_tls.pairs), mask, 0};
  __builtin_assume(mask && table.entries);
  return ctx_table_probe(&table, key);
}

CTX_INLINE bool ctx_count_if_known(uint64_t key, uint64_t amount) {
  return ctx_add_if_holds(ctx_count_probe(key), key, amount);
}

CTX_INLINE void ctx_count_by_key(uint64_t key, uint64_t amount) {
  if (!CTX_LIKELY(ctx_try_count(key, amount)))
    __ctxsan_count(key, amount);
}

CTX_INLINE void ctx_count(uint32_t handle, uint32_t earlier, unsigned outcome, uint64_t amount) {
  ctx_count_by_key(ctx_count_key(handle, earlier, outcome), amount);
}

#endif
