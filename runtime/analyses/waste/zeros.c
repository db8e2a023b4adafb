#include "analyses/waste/zeros.h"

#include "analyses/waste/add_ons.h"
#include "analyses/waste/mode.h"
#include "analyses/waste/range.h"
#include "core/base/lock.h"
#include "core/shadow/extents.h"
#include "core/shadow/regions.h"

static struct ctx_table calloc_times;

uint64_t ctx_calloc_time(uintptr_t inside) {
  struct ctx_object block;
  return ctx_regions_find(CTX_OUTER, inside, &block) ? ctx_table_get(&calloc_times, block.begin)
                                                     : 0;
}

static void mark(uintptr_t begin, uint64_t size, uint32_t handle, uint64_t time) {
  ctx_ranges->zero(begin, size, handle);
  if (CTX_UNLIKELY(ctx_waste_mode & CTX_SCOPE))
    ctx_stamp(begin, size, CTX_STORES, time);
}

/* Of a large block, only the pages at the edges are marked now. The others are noted as zeroed in
 * their chunks, or when those are made, so a huge block costs only what is touched. */
void ctx_zeros_begin(uintptr_t begin, uint64_t size, uint32_t handle) {
  if (ctx_fits_extents(begin, size)) {
    mark(begin, size, handle, __ctxsan_tls.clock);
    return;
  }
  uintptr_t end = begin + size, first = ctx_min(ctx_round_up(begin, CTX_ZEROED_UNIT), end);
  uintptr_t last = ctx_max(ctx_round_down(end, CTX_ZEROED_UNIT), first);
  mark(begin, first - begin, handle, __ctxsan_tls.clock);
  mark(last, end - last, handle, __ctxsan_tls.clock);
  ctx_lock();
  if (ctx_waste_mode & CTX_SCOPE)
    ctx_table_set(&calloc_times, begin, __ctxsan_tls.clock);
  for (uintptr_t at = first; at < last; at += ctx_chunk_span(at, last - at))
    if (ctx_chunk_at(at))
      ctx_regions_mark_zeroed(ctx_chunk_at(at));
  ctx_unlock();
}

void ctx_zeros_spell_out(uintptr_t inside) {
  uintptr_t page = ctx_round_down(inside, CTX_ZEROED_UNIT);
  const struct ctx_chunk *chunk = ctx_chunk_at(page);
  uint32_t handle = chunk ? chunk->zeroed[ctx_chunk_offset(page) / CTX_ZEROED_UNIT] : 0;
  for (uint64_t at = 0, end; handle && at < CTX_ZEROED_UNIT; at = end + 1) {
    const uint8_t *states = &chunk->state[ctx_chunk_offset(page)];
    for (end = at; end < CTX_ZEROED_UNIT && !(states[end] & CTX_STORE_CLASS);)
      end++;
    mark(page + at, end - at, handle, ctx_waste_mode & CTX_SCOPE ? ctx_calloc_time(page) : 0);
  }
}
