/* tags.h: counts that have an object or a scope, for the add-ons of the default analyses.
 *
 * They go in the thread's usual table, with the tag hashed into the handles of the key, so one
 * probe still finds them. A table for the whole process leads from such a key back to its tag.
 * With 58 bits of hash, a collision is too rare to handle. */
#ifndef CTX_CORE_ACCESSES_TAGS_H
#define CTX_CORE_ACCESSES_TAGS_H

#include "core/accesses/counts.h"
#include "core/accesses/fast.h"
#include "core/contexts/loops.h"
#include "core/shadow/shadow.h"

struct ctx_tag {
  uint32_t object;
  uint32_t scope; /* With CTX_TAG_WHOLE, the count is also its access's `bytes`. */
};
#define CTX_TAG_WHOLE (1u << 31)

/* Applied twice, it gives the first key back. A zero tag changes nothing. */
CTX_INLINE uint64_t ctx_tag_key(uint64_t key, struct ctx_tag tag) {
  return key ^ ctx_object_salt(tag.object) ^ ctx_scope_salt(tag.scope & ~CTX_TAG_WHOLE) ^
         ctx_scope_salt(tag.scope & CTX_TAG_WHOLE);
}

/* These two give the same tag, as a key and in full. The scope may be null, and `whole` is
 * CTX_TAG_WHOLE or 0. */
CTX_INLINE uint64_t ctx_salted_key(uint64_t key, uint32_t object, const struct ctx_scope *scope,
                                   uint32_t whole) {
  return ctx_tag_key(key, (struct ctx_tag){object, whole}) ^ (scope ? scope->salt : 0);
}
CTX_INLINE struct ctx_tag ctx_tag(uint32_t object, const struct ctx_scope *scope, uint32_t whole) {
  return (struct ctx_tag){object, (scope ? scope->id : 0) | whole};
}

void ctx_count_tagged_slowly(uint64_t tagged, struct ctx_tag tag, uint64_t amount);
void ctx_count_tagged_store_slowly(uint64_t tagged, struct ctx_tag tag, uint64_t size,
                                   uint64_t bits);

CTX_INLINE void ctx_count_tagged(uint64_t key, uint32_t object, const struct ctx_scope *scope,
                                 uint32_t whole, uint64_t amount) {
  uint64_t tagged = ctx_salted_key(key, object, scope, whole);
  if (!CTX_LIKELY(ctx_try_count(tagged, amount)))
    ctx_count_tagged_slowly(tagged, ctx_tag(object, scope, whole), amount);
}

/* The same for a scalar store, whose value is sampled if it is silent. */
CTX_INLINE void ctx_count_tagged_store(uint64_t key, uint32_t object, const struct ctx_scope *scope,
                                       uint32_t whole, uint64_t size, uint64_t bits) {
  uint64_t tagged = ctx_salted_key(key, object, scope, whole);
  if (!CTX_LIKELY(ctx_try_count_store(tagged, size)))
    ctx_count_tagged_store_slowly(tagged, ctx_tag(object, scope, whole), size, bits);
}

/* The tag of a key from a thread's table. Call with the lock held. */
struct ctx_tag ctx_tag_of(uint64_t tagged);

/* The object of the access that pieces.h or range.h is judging. */
extern CTX_HIDDEN _Thread_local uint32_t ctx_object_at_hand;

/* Charges the chosen bytes, a bit for each, to their last store or load. The key lacks only that.
 */
void ctx_blame_tagged(struct ctx_chunk *chunk, uint64_t offset, uint64_t chosen, enum ctx_side side,
                      uint64_t key);

#endif
