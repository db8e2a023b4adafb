/* owners.h: the object that owns each byte, for the objects add-on and for clients. inline.h
 * has the map, and the lookup, which needs ctx_watch.owners. */
#ifndef CTX_CORE_OWNERS_OWNERS_H
#define CTX_CORE_OWNERS_OWNERS_H

#include "core/owners/identities.h"
#include "platform/layout.h"

struct ctx_module;

/* The object for a row, with the field that holds all these bytes, if its layout is known. */
CTX_INLINE ctxsan_object ctx_object_of(uintptr_t address, uint64_t size) {
  uint64_t owner = ctxsan_owner_at(address);
  ctxsan_object object = owner >> CTXSAN_OWNER_SHIFT;
  const struct ctx_layout *layout = ctx_identities[object].layout;
  return layout ? object | ctx_field_at(layout, ctxsan_owner_offset(owner, address), size)
                               << CTXSAN_OBJECT_BITS
                : object;
}

/* Call these three with the lock held. */
void ctx_owners_init(void);
void ctx_owners_add_module(const struct ctx_module *module);
/* Variables have come and gone unseen. */
void ctx_owners_forget_variables(void);

void ctx_owners_add_static(uintptr_t begin, uint64_t size, ctxsan_object object);
void ctx_owners_begin(struct ctxsan_allocation allocation, const char *name);
void ctx_owners_end(struct ctxsan_allocation allocation);

#endif
