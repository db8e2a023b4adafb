/* regions.h: the bounds of objects too large for the extent planes, in sorted arrays.
 * Changes take the lock; a lookup takes none. */
#ifndef CTX_CORE_SHADOW_REGIONS_H
#define CTX_CORE_SHADOW_REGIONS_H

#include "common/profile/profile.h"
#include "core/base/common.h"
#include "core/base/object.h"

struct ctx_chunk;

/* Stack variables and custom objects may lie inside heap blocks and mappings. */
enum ctx_layer { CTX_INNER, CTX_OUTER, CTX_LAYERS };

/* Trims whatever it overlaps in its own layer, and an outer one in both. */
void ctx_regions_add(struct ctx_object object);
void ctx_regions_remove(enum ctx_layer layer, uintptr_t begin, uintptr_t end);

/* Does nothing if the object is no region. */
void ctx_regions_set_lent(const struct ctx_object *object);

/* The first region that ends after this address. */
bool ctx_regions_next(enum ctx_layer layer, uintptr_t address, struct ctx_object *found);

CTX_INLINE bool ctx_regions_find(enum ctx_layer layer, uintptr_t address,
                                 struct ctx_object *found) {
  return ctx_regions_next(layer, address, found) && found->begin <= address;
}

/* Call these with the lock held. The first notes a chunk's whole pages that came from calloc.
 * After the second, nothing is known to be private. */
void ctx_regions_mark_zeroed(struct ctx_chunk *chunk);
void ctx_regions_forget_all(void);

#endif
