/* variables.c: stack variables. Each begins with no history, so its end needs no hook, and a jump
 * over its end does no harm. */
#include "core/contexts/tree.h"
#include "core/objects/extents.h"
#include "core/objects/lifetimes.h"
#include "core/watch.h"

#include <stdarg.h>

CTX_NOINLINE static void begin_any(uintptr_t address, uint64_t size, uint32_t handle,
                                   bool escapes) {
  if (ctx_watch.lifetimes && ctx_watch.now && size)
    ctx_lifetime_begin((struct ctxsan_allocation){address, size, handle, CTXSAN_OBJECT_STACK},
                       NULL);
  if (!ctx_watch.history)
    return;
  ctx_shadow_forget(address, size);
  if (escapes && ctx_fits_extents(address, size))
    ctx_extent_add(CTX_VARIABLES, address, size);
  else if (escapes)
    ctx_regions_add((struct ctx_object){address, address + size, CTXSAN_OBJECT_STACK, 0});
}

void __ctxsan_variable(uintptr_t address, uint64_t size, uint32_t handle) {
  struct ctx_chunk *chunk = ctx_small_chunk(ctx_watch.chunks, address, size);
  if (CTX_LIKELY(chunk))
    ctx_clear_small(&chunk->state[ctx_chunk_offset(address)], size);
  else
    begin_any(address, size, handle, false);
}

void __ctxsan_escaping_variable(uintptr_t address, uint64_t size, uint32_t handle) {
  struct ctx_chunk *chunk = ctx_small_chunk(ctx_watch.chunks, address, size);
  if (CTX_UNLIKELY(!chunk || !chunk->has_extents[CTX_VARIABLES])) {
    begin_any(address, size, handle, true);
    return;
  }
  uint64_t padded = ctx_round_up(size, CTX_EXTENT_UNIT);
  uint16_t *extents = ctx_extent_at(chunk, CTX_VARIABLES, address);
  ctx_clear_small(&chunk->state[ctx_chunk_offset(address)], size);
  ctx_clear_small(extents, padded / CTX_EXTENT_UNIT * sizeof *extents);
  *extents = size;
}

/* The arguments were put in memory by no store that we see, so they begin like variables. */
void __ctxsan_variadic(const void *list, uint64_t saved) {
#ifdef __x86_64__
  const struct {
    uint32_t integers_used, floats_used;
    uintptr_t stacked, registers;
  } *fields = list;
  enum { SAVED_REGISTERS = 6 * 8 + 8 * 16 };
  ctx_unseen_variables(fields->registers + fields->integers_used,
                       SAVED_REGISTERS - fields->integers_used);
#else
  const struct {
    uintptr_t stacked, integers_end, floats_end;
    int32_t integers_at, floats_at;
  } *fields = list;
  ctx_unseen_variables(fields->integers_end + fields->integers_at, -fields->integers_at);
  ctx_unseen_variables(fields->floats_end + fields->floats_at, -fields->floats_at);
#endif
  if (ctx_watch.history)
    ctx_shadow_forget((uintptr_t)list, sizeof(va_list));
  const struct ctxsan_site *site = ctx_call_site(saved);
  if (site && site->kind == CTXSAN_SITE_CALL && !(saved & CTXSAN_CALL_NOTIFY))
    ctx_unseen_variables(fields->stacked, site->bytes);
}
