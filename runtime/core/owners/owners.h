/* owners.h: the object that owns each byte, for the objects add-on and for clients.
 *
 * The map has four levels: spans, pages, words and bytes. An entry either gives the owner of all
 * its bytes or sends the search down a level, so a huge block costs little and a lookup is a few
 * loads with no lock. An owner is an object's number above the low bits of its first address. */
#ifndef CTX_CORE_OWNERS_OWNERS_H
#define CTX_CORE_OWNERS_OWNERS_H

#include "core/owners/identities.h"
#include "platform/layout.h"

struct ctx_module;

enum {
  CTX_OWNER_SPAN = 1 << 22,
  CTX_OWNER_PAGE = 1 << 12,
  CTX_OWNER_WORD = 8,
  CTX_OWNER_SHIFT = 64 - CTX_OBJECT_BITS,
  CTX_OWNER_SPLIT = 1,
};

struct ctx_owner_span {
  struct ctx_owner_span *next;
  bool has_variables[CTX_OWNER_SPAN / CTX_OWNER_PAGE];
  uint64_t pages[CTX_OWNER_SPAN / CTX_OWNER_PAGE];
  uint64_t words[CTX_OWNER_SPAN / CTX_OWNER_WORD];
  uint64_t bytes[CTX_OWNER_SPAN];
};

struct ctx_owner_root {
  struct ctx_owner_span *span; /* Null until the span is split. */
  uint64_t whole;
};
extern CTX_HIDDEN struct ctx_owner_root *ctx_owner_roots;
#define CTX_OWNER_ROOTS ((UINT64_C(1) << CTX_ADDRESS_BITS) / CTX_OWNER_SPAN)

/* These need ctx_watch.owners. */
CTX_INLINE uint64_t ctx_owner_at(uintptr_t address) {
  const struct ctx_owner_root *root = &ctx_owner_roots[address / CTX_OWNER_SPAN % CTX_OWNER_ROOTS];
  const struct ctx_owner_span *span = root->span;
  if (CTX_UNLIKELY(!span))
    return root->whole;
  uint64_t offset = address % CTX_OWNER_SPAN, owner = span->pages[offset / CTX_OWNER_PAGE];
  if (owner == CTX_OWNER_SPLIT)
    owner = span->words[offset / CTX_OWNER_WORD];
  return CTX_UNLIKELY(owner == CTX_OWNER_SPLIT) ? span->bytes[offset] : owner;
}

CTX_INLINE uint64_t ctx_owner_offset(uint64_t owner, uintptr_t address) {
  return (address - owner) & ctx_low_bits(CTX_OWNER_SHIFT);
}

CTX_INLINE struct ctxsan_instance ctx_instance_at(uintptr_t address) {
  uint64_t owner = ctx_owner_at(address);
  return (struct ctxsan_instance){owner ? address - ctx_owner_offset(owner, address) : 0,
                                  owner >> CTX_OWNER_SHIFT};
}

/* The object for a row, with the field that holds all these bytes, if its layout is known. */
CTX_INLINE ctxsan_object ctx_object_of(uintptr_t address, uint64_t size) {
  uint64_t owner = ctx_owner_at(address);
  ctxsan_object object = owner >> CTX_OWNER_SHIFT;
  const struct ctx_layout *layout = ctx_identities[object].layout;
  return layout ? object | ctx_field_at(layout, ctx_owner_offset(owner, address), size)
                               << CTX_OBJECT_BITS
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
