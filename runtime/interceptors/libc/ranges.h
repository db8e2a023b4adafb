/* ranges.h: the size of an effect's extent. */
#ifndef CTX_LIBC_RANGES_H
#define CTX_LIBC_RANGES_H

#include <limits.h>

#include "interceptors/libc/memory.h"

static inline size_t ctx_limit(const struct ctx_effect *effect, const struct ctx_call *call) {
  return ctx_operand(call, effect->count, SIZE_MAX);
}

/* The bytes of an extent that does not depend on the result. A string must be readable. */
static inline size_t ctx_extent_size(const struct ctx_effect *effect, const struct ctx_call *call) {
  if (effect->extent == CTX_EXTENT_STRING)
    return ctx_string_size(ctx_text_of(effect, call).at, effect->size, ctx_limit(effect, call));
  size_t units = ctx_operand(call, effect->count, 1);
  if (effect->extent == CTX_EXTENT_BITS) {
    size_t bits = (size_t)effect->size * CHAR_BIT;
    units = (int64_t)units < 0 ? 0 : (units + bits - 1) / bits;
  }
  return ctx_product(units, effect->size);
}

#endif
