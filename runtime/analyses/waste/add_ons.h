/* add_ons.h: counts that have an object or a scope.
 *
 * They go in the thread's usual table, with those two hashed into the handles of the key as a salt,
 * so one probe still finds them. A table for the whole process leads from a salted key back to
 * them. With 58 bits of hash, a collision is too rare to handle. */
#ifndef CTX_ANALYSES_WASTE_ADD_ONS_H
#define CTX_ANALYSES_WASTE_ADD_ONS_H

#include "analyses/waste/fast.h"
#include "core/contexts/loops.h"
#include "core/shadow/shadow.h"

struct ctx_add_ons {
  uint32_t object;
  uint32_t scope; /* With CTX_COUNTS_BYTES, the count is also its access's `bytes`. */
};
#define CTX_COUNTS_BYTES (1u << 31)

/* Applied twice, it gives the first key back. With no object and no scope, it changes nothing. */
CTX_INLINE uint64_t ctx_toggle_salt(uint64_t key, struct ctx_add_ons add_ons) {
  return key ^ ctx_object_salt(add_ons.object) ^ ctx_scope_salt(add_ons.scope & ~CTX_COUNTS_BYTES) ^
         ctx_scope_salt(add_ons.scope & CTX_COUNTS_BYTES);
}

/* These two say the same, as a key and in full. The scope may be null, and `whole` is
 * CTX_COUNTS_BYTES or 0. */
CTX_INLINE uint64_t ctx_salted_key(uint64_t key, uint32_t object, const struct ctx_scope *scope,
                                   uint32_t whole) {
  return ctx_toggle_salt(key, (struct ctx_add_ons){object, whole}) ^ (scope ? scope->salt : 0);
}
CTX_INLINE struct ctx_add_ons ctx_add_ons(uint32_t object, const struct ctx_scope *scope,
                                          uint32_t whole) {
  return (struct ctx_add_ons){object, (scope ? scope->id : 0) | whole};
}

void ctx_count_salted_slowly(uint64_t salted, struct ctx_add_ons add_ons, uint64_t amount);
void ctx_count_salted_store_slowly(uint64_t salted, struct ctx_add_ons add_ons, uint64_t size,
                                   uint64_t bits);

CTX_INLINE void ctx_count_salted(uint64_t key, uint32_t object, const struct ctx_scope *scope,
                                 uint32_t whole, uint64_t amount) {
  uint64_t salted = ctx_salted_key(key, object, scope, whole);
  if (!CTX_LIKELY(ctx_try_count(salted, amount)))
    ctx_count_salted_slowly(salted, ctx_add_ons(object, scope, whole), amount);
}

/* The same for a scalar store, whose value is sampled if it is silent. */
CTX_INLINE void ctx_count_salted_store(uint64_t key, uint32_t object, const struct ctx_scope *scope,
                                       uint32_t whole, uint64_t size, uint64_t bits) {
  uint64_t salted = ctx_salted_key(key, object, scope, whole);
  if (!CTX_LIKELY(ctx_try_count_store(salted, size)))
    ctx_count_salted_store_slowly(salted, ctx_add_ons(object, scope, whole), size, bits);
}

/* The object and scope of a key from a thread's table. Call with the lock held. */
struct ctx_add_ons ctx_add_ons_of(uint64_t salted);

/* The object of the access that short.h or range.h is judging. */
extern CTX_HIDDEN _Thread_local uint32_t ctx_object_at_hand;

/* Charges the chosen bytes, a bit for each, to their last store or load. The key lacks only that.
 */
void ctx_blame_with_add_ons(struct ctx_chunk *chunk, uint64_t offset, uint64_t chosen,
                            enum ctx_side side, uint64_t key);

/* For `scope`: gives these bytes' handles, which have just been set, a time of loops.h's clock. */
void ctx_stamp(uintptr_t begin, uint64_t size, enum ctx_side side, uint64_t time);

#endif
