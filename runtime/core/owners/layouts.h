/* layouts.h: the fields of a struct, or of an array of them, by offset. abi.h gives the text. */
#ifndef CTX_CORE_OWNERS_LAYOUTS_H
#define CTX_CORE_OWNERS_LAYOUTS_H

#include "core/base/common.h"

/* Field 0 is none: padding, or an access to several fields. */
struct ctx_layout {
  uint64_t stride;
  struct {
    const char *name;
    uint64_t end;
  } fields[CTXSAN_MOST_FIELDS + 1];
  uint8_t field_at[];
};

/* Null for no text, or if there is no memory. Call with the lock held. */
const struct ctx_layout *ctx_layout_of(const char *text);

CTX_INLINE uint32_t ctx_field_at(const struct ctx_layout *layout, uint64_t offset, uint64_t size) {
  if (offset >= layout->stride)
    offset %= layout->stride;
  uint32_t field = layout->field_at[offset];
  return offset + size <= layout->fields[field].end ? field : 0;
}

#endif
