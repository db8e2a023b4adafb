/* regions.h: the bounds of objects too large for the extent planes, in sorted arrays.
 * Changes take the lock; a lookup takes none. */
#ifndef CTX_CORE_OBJECTS_REGIONS_H
#define CTX_CORE_OBJECTS_REGIONS_H

#include "core/common.h"
#include "profile/profile.h"

struct ctx_chunk;

struct ctx_object {
  uintptr_t begin, end;
  enum ctxsan_object_kind kind;
  uint32_t zeroed; /* The calloc that made a region, until its history is forgotten. */
};

/* Stack variables and custom objects may lie inside heap blocks and mappings. The last layer
 * only says which mappings are shared. */
enum ctx_layer { CTX_INNER, CTX_OUTER, CTX_SHARED, CTX_LAYERS };

/* Trims whatever it overlaps in its own layer, and an outer one in both. */
void ctx_regions_add(struct ctx_object object);
void ctx_regions_share(uintptr_t begin, uintptr_t end);
void ctx_regions_remove(enum ctx_layer layer, uintptr_t begin, uintptr_t end);

/* The first region that ends after this address. */
bool ctx_regions_next(enum ctx_layer layer, uintptr_t address, struct ctx_object *found);

CTX_INLINE bool ctx_regions_find(enum ctx_layer layer, uintptr_t address,
                                 struct ctx_object *found) {
  return ctx_regions_next(layer, address, found) && found->begin <= address;
}

/* Call these with the lock held. The first notes a chunk's whole pages that came from calloc. */
void ctx_regions_mark_zeroed(struct ctx_chunk *chunk);
void ctx_regions_forget_all(void);

#endif
