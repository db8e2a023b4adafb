#include "core/modules/marks.h"

#include "core/modules/globals.h"

const struct ctxsan_mark *ctx_mark_of(const void *function) {
  const struct ctxsan_mark *mark = ctx_mark_before(function);
  return mark ? mark : ctx_listed_mark(function);
}

bool ctx_is_instrumented(const void *function) {
  return ctx_module_at((uintptr_t)function) && ctx_mark_of(function);
}
