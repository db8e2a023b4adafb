/* variables.c: stack variables. Each begins with no history, so its end needs no hook, and a jump
 * over its end does no harm. */
#include "core/base/watch.h"
#include "core/contexts/tree.h"
#include "core/objects/escape.h"
#include "core/objects/lifetimes.h"
#include "core/shadow/extents.h"
#include "core/shadow/lent.h"

#include <stdarg.h>

/* The bytes have no history. */
static void make_private(uintptr_t address, uint64_t size, bool escapes) {
  if (escapes && ctx_fits_extents(address, size))
    ctx_extent_add(CTX_VARIABLES, address, size);
  else if (escapes)
    ctx_regions_add((struct ctx_object){address, address + size, CTXSAN_OBJECT_STACK, 0, 0});
  for (uintptr_t at = address; at < address + size; at = (at | (CTX_CHUNK - 1)) + 1)
    ctx_chunk_for(at);
  ctx_lent_begin(address, size, false, CTX_AMONG_VARIABLES);
}

CTX_NOINLINE static void begin_any(uintptr_t address, uint64_t size, uint32_t handle,
                                   bool escapes) {
  if (ctx_watch.lifetimes && ctx_watch.now && size)
    ctx_lifetime_begin((struct ctxsan_allocation){address, size, handle, CTXSAN_OBJECT_STACK},
                       NULL);
  if (!ctx_watch.history)
    return;
  ctx_shadow_forget(address, size);
  make_private(address, size, escapes);
}

/* As ctx_small_chunk, but the variable may have lent neighbours. */
CTX_INLINE struct ctx_chunk *small_chunk(uintptr_t address, uint64_t size) {
  struct ctx_chunk *chunk = ctx_small_chunk(ctx_watch.chunks, address, size);
  if (CTX_LIKELY(chunk))
    return chunk;
  chunk = ctx_chunk_in(ctx_watch.chunks, address);
  return chunk && !chunk->zeroed[ctx_chunk_offset(address) / CTX_ZEROED_UNIT] &&
                 ctx_is_private_in_line(chunk, address, size)
             ? chunk
             : NULL;
}

void __ctxsan_variable(uintptr_t address, uint64_t size, uint32_t handle) {
  struct ctx_chunk *chunk = small_chunk(address, size);
  if (CTX_LIKELY(chunk))
    ctx_clear_small(&chunk->state[ctx_chunk_offset(address)], size);
  else
    begin_any(address, size, handle, false);
}

void __ctxsan_escaping_variable(uintptr_t address, uint64_t size, uint32_t handle) {
  struct ctx_chunk *chunk = small_chunk(address, size);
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

/* Arguments that the list points to, or just past. */
static void begin_arguments(uintptr_t begin, uintptr_t end) {
  if (!ctx_watch.history || begin == end)
    return;
  make_private(begin, end - begin, true);
  ctx_stored_unseen((const void *)begin, end - begin);
}

/* The arguments were put in memory by no store that we see, so they begin like variables. */
void __ctxsan_variadic(const void *list, uint64_t saved) {
  const struct ctxsan_site *site = ctx_call_site(saved);
  bool is_known = site && site->kind == CTXSAN_SITE_CALL && !(saved & CTXSAN_CALL_NOTIFY);
  uint32_t stacked_size = is_known ? site->bytes : 0;
#ifdef __x86_64__
  const struct {
    uint32_t integers_used, floats_used;
    uintptr_t stacked, registers;
  } *fields = list;
  enum { INTEGERS = 6 * 8, SAVED_REGISTERS = INTEGERS + 8 * 16 };
  ctx_unseen_variables(fields->registers + fields->integers_used,
                       SAVED_REGISTERS - fields->integers_used);
  ctx_unseen_variables(fields->stacked, stacked_size);
  /* The list points to where the named arguments would be saved too, and nothing is. */
  if (ctx_watch.history && fields->integers_used < INTEGERS) {
    ctx_shadow_forget(fields->registers, fields->integers_used);
    make_private(fields->registers, INTEGERS, true);
    ctx_stored_unseen((const void *)(fields->registers + fields->integers_used),
                      INTEGERS - fields->integers_used);
  }
  begin_arguments(fields->stacked, fields->stacked + stacked_size);
#else
  const struct {
    uintptr_t stacked, integers_end, floats_end;
    int32_t integers_at, floats_at;
  } *fields = list;
  uintptr_t integers = fields->integers_end + fields->integers_at;
  ctx_unseen_variables(integers, -fields->integers_at);
  ctx_unseen_variables(fields->floats_end + fields->floats_at, -fields->floats_at);
  ctx_unseen_variables(fields->stacked, stacked_size);
  begin_arguments(integers, fields->integers_end);
  begin_arguments(fields->stacked, fields->stacked + stacked_size);
  ctx_arguments_end = fields->integers_end;
#endif
  if (ctx_watch.history)
    ctx_shadow_forget((uintptr_t)list, sizeof(va_list));
  ctx_stored_unseen(list, sizeof(va_list));
}
