/* counts.h: a thread's counts, by context, earlier context and outcome. */
#ifndef CTX_CORE_COUNTS_H
#define CTX_CORE_COUNTS_H

#include "core/table.h"

/* A store's first three combine, so that one entry counts all that came of it. */
enum ctx_outcome {
  CTX_DEAD = 1,
  CTX_SILENT = 2,
  CTX_NEARLY_SILENT = 4,
  CTX_UNREAD = 8,
  CTX_REDUNDANT,
  CTX_NEARLY_REDUNDANT,
  CTX_STORED, /* The bytes of sites whose size is not in their description. */
  CTX_LOADED,
  CTX_UNKNOWN_CALL, /* In place of an earlier context, the number of an indirect call's target. */
  CTX_OUTCOMES
};

#define CTX_HANDLE_BITS 30
#define CTX_OUTCOME_BITS 4

CTX_INLINE uint64_t ctx_count_key(uint32_t handle, uint32_t earlier, unsigned outcome) {
  return ((((uint64_t)handle << CTX_HANDLE_BITS) + earlier) << CTX_OUTCOME_BITS) + outcome;
}
CTX_INLINE uint32_t ctx_key_handle(uint64_t key) {
  return key >> (CTX_HANDLE_BITS + CTX_OUTCOME_BITS);
}
CTX_INLINE uint32_t ctx_key_earlier(uint64_t key) {
  return (key >> CTX_OUTCOME_BITS) & ctx_low_bits(CTX_HANDLE_BITS);
}
CTX_INLINE unsigned ctx_key_outcome(uint64_t key) { return key & ctx_low_bits(CTX_OUTCOME_BITS); }

CTX_EXPORT CTXSAN_HOOK void __ctxsan_count(uint64_t key, uint64_t amount);

CTX_INLINE void ctx_count(uint32_t handle, uint32_t earlier, unsigned outcome, uint64_t amount) {
  uint64_t key = ctx_count_key(handle, earlier, outcome);
  uint64_t mask = *(volatile uint64_t *)&__ctxsan_tls.pair_mask; /* First, as in table.h. */
  struct ctx_entry *entry = ctx_table_home(*(void *volatile *)&__ctxsan_tls.pairs, mask, key);
  if (CTX_LIKELY(entry->key == key))
    entry->value += amount;
  else
    __ctxsan_count(key, amount);
}

#endif
