/* marks.h: tells an instrumented function by its address, from the mark in front of its code. */
#ifndef CTX_CORE_MODULES_MARKS_H
#define CTX_CORE_MODULES_MARKS_H

#include "common/support/pages.h"
#include "core/modules/module.h"

/* An instrumented function's mark may lie on the page before it, which for other code may not be
 * there. */
CTX_INLINE const struct ctxsan_mark *ctx_mark_before(const void *function) {
  const struct ctxsan_mark *mark = (const void *)((const char *)function - CTXSAN_MARK_OFFSET);
  if (CTX_UNLIKELY((uintptr_t)function % CTX_SMALLEST_PAGE < CTXSAN_MARK_OFFSET) &&
      !ctx_module_at((uintptr_t)mark))
    return NULL;
  return ctx_read(&mark->magic, sizeof mark->magic) == CTXSAN_MARK_MAGIC ? mark : NULL;
}

/* The mark before an instrumented function; null for any other address. */
const struct ctxsan_mark *ctx_mark_of(const void *function);

/* Whether this is the address of an instrumented function. Any address is harmless. */
bool ctx_is_instrumented(const void *function);

#endif
