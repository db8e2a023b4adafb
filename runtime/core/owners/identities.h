/* identities.h: numbers the objects that rows name. Finding a known one takes no lock.
 * Above CTXSAN_OBJECT_BITS, an object may have the number of a field. */
#ifndef CTX_CORE_OWNERS_IDENTITIES_H
#define CTX_CORE_OWNERS_IDENTITIES_H

#include "core/owners/layouts.h"
#include "ctxsan/inline.h"

struct ctx_identity {
  const struct ctx_layout *layout;
  enum ctxsan_object_kind kind;
  ctxsan_context allocated;
  const char *name;
  uint64_t size, pool; /* Of a custom object: its size's power of two, and the owner beneath it. */
};

extern CTX_HIDDEN struct ctx_identity *ctx_identities;

CTX_INLINE const struct ctx_identity *ctx_identity_of(ctxsan_object object) {
  return &ctx_identities[object & ctx_low_bits(CTXSAN_OBJECT_BITS)];
}

void ctx_identities_init(void);

/* These give 0, and count the loss, when the numbers run out. A variable's name is its site's. */
ctxsan_object ctx_identify(struct ctxsan_allocation allocation);
ctxsan_object ctx_identify_global(const struct ctxsan_global *global);
ctxsan_object ctx_identify_custom(struct ctxsan_allocation allocation, const char *name,
                                  uint64_t pool);

#endif
