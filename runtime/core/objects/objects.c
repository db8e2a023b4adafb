#include "core/objects/objects.h"

#include "core/accesses/range.h"
#include "core/accesses/times.h"
#include "core/accesses/unread.h"
#include "core/lock.h"
#include "core/objects/extents.h"
#include "core/objects/globals.h"
#include "core/objects/lifetimes.h"
#include "core/objects/shared.h"
#include "core/watch.h"

/* Whether a block goes back to the system when freed, or soon after; so then does its shadow.
 * One that has a mapping of its own from glibc begins just after a page does. */
CTX_INLINE bool is_returned(uintptr_t begin, uint64_t size) {
  enum { HEADER = 16 };
  return size >= CTX_MAY_BE_MAPPED &&
         (size >= CTX_WORTH_RELEASING || begin % CTX_SMALLEST_PAGE == HEADER);
}

bool ctx_blocks_are_readable;

CTX_INLINE bool has_shadow(void) { return CTX_LIKELY(ctx_chunks) || ctx_shadow_init(); }

/* While nothing is watched there is no history to clear: the next burst begins with none. */
CTX_INLINE void forget(uintptr_t begin, uint64_t size) {
  if (!ctx_watch.history)
    return;
  /* A block hides the variables that once lay there, so only custom objects would need erasing. */
  struct ctx_chunk *chunk = ctx_small_chunk(ctx_chunks, begin, size);
  if (CTX_LIKELY(chunk && !chunk->has_extents[CTX_CUSTOM]))
    ctx_clear_small(&chunk->state[ctx_chunk_offset(begin)], size);
  else
    ctx_shadow_forget(begin, size);
}

static void mark_zeroed(uintptr_t begin, uint64_t size, uint32_t handle, uint64_t time) {
  ctx_ranges->zero(begin, size, handle);
  if (CTX_UNLIKELY(ctx_watch.scope))
    ctx_stamp(begin, size, CTX_STORES, time);
}

/* Only the pages at the edges are marked now. The others are noted as zeroed in their chunks, or
 * when those are made, so a huge block costs only what is touched. */
static void mark_large_zeroed(uintptr_t begin, uintptr_t end, uint32_t handle) {
  uintptr_t first = ctx_min(ctx_round_up(begin, CTX_ZEROED_UNIT), end);
  uintptr_t last = ctx_max(ctx_round_down(end, CTX_ZEROED_UNIT), first);
  mark_zeroed(begin, first - begin, handle, __ctxsan_tls.clock);
  mark_zeroed(last, end - last, handle, __ctxsan_tls.clock);
  if (ctx_watch.scope)
    ctx_note_calloc_time(begin);
  ctx_lock();
  for (uintptr_t at = first; at < last; at += ctx_chunk_span(at, last - at))
    if (ctx_chunk_at(at))
      ctx_regions_mark_zeroed(ctx_chunk_at(at));
  ctx_unlock();
}

void ctx_block_begin(uintptr_t begin, uint64_t size, uint32_t zeroed) {
  if (!begin || !size || !has_shadow())
    return;
  if (CTX_UNLIKELY(ctx_watch.lifetimes))
    ctx_lifetime_begin(ctx_allocation(CTXSAN_OBJECT_HEAP, begin, size), NULL);
  forget(begin, size);
  if (!ctx_watch.history || !ctx_watch.values)
    zeroed = 0;
  if (CTX_LIKELY(ctx_fits_extents(begin, size))) {
    if (CTX_UNLIKELY(!ctx_blocks_are_readable))
      ctx_shadow_clear_blocks(begin, size);
    ctx_extent_add(CTX_BLOCKS, begin, size);
    if (zeroed)
      mark_zeroed(begin, size, zeroed, __ctxsan_tls.clock);
    return;
  }
  ctx_shadow_clear_blocks(begin, size);
  ctx_regions_add((struct ctx_object){begin, begin + size, CTXSAN_OBJECT_HEAP, zeroed});
  if (zeroed)
    mark_large_zeroed(begin, begin + size, zeroed);
}

static uint64_t remove_region(enum ctx_layer layer, enum ctxsan_object_kind kind, uintptr_t begin) {
  struct ctx_object found;
  if (!ctx_regions_find(layer, begin, &found) || found.begin != begin || found.kind != kind)
    return 0;
  ctx_regions_remove(layer, begin, found.end);
  return found.end - begin;
}

static void end_history(uintptr_t begin, uint64_t size, uint32_t handle) {
  if (handle && ctx_watch.history)
    ctx_unread_blame(begin, size, handle);
  if (is_returned(begin, size))
    ctx_shadow_release(begin, size);
  else
    forget(begin, size);
}

uint64_t ctx_block_end(uintptr_t begin, uint32_t handle) {
  if (!begin || !ctx_chunks)
    return 0;
  uint64_t size = ctx_extent_remove(CTX_BLOCKS, begin);
  if (!size)
    size = remove_region(CTX_OUTER, CTXSAN_OBJECT_HEAP, begin);
  if (size)
    end_history(begin, size, handle);
  if (CTX_UNLIKELY(ctx_watch.lifetimes) && size) /* A model runs before its call is in progress. */
    ctx_lifetime_end(handle ? (struct ctxsan_allocation){begin, size, handle, CTXSAN_OBJECT_HEAP}
                            : ctx_allocation(CTXSAN_OBJECT_HEAP, begin, size));
  return size;
}

/* A page is about to lose its note of a calloc, so the bytes that rely on it get their own. */
static void spell_out_zeros(uintptr_t inside) {
  uintptr_t page = ctx_round_down(inside, CTX_ZEROED_UNIT);
  const struct ctx_chunk *chunk = ctx_chunk_at(page);
  uint32_t handle = chunk ? chunk->zeroed[ctx_chunk_offset(page) / CTX_ZEROED_UNIT] : 0;
  for (uint64_t at = 0, end; handle && at < CTX_ZEROED_UNIT; at = end + 1) {
    const uint8_t *states = &chunk->state[ctx_chunk_offset(page)];
    for (end = at; end < CTX_ZEROED_UNIT && !(states[end] & CTX_STORE_CLASS);)
      end++;
    mark_zeroed(page + at, end - at, handle, ctx_watch.scope ? ctx_calloc_time(page) : 0);
  }
}

/* Chunks made later would note the zeros again, so they are made now. */
static void carve_from_calloc(uintptr_t begin, uintptr_t end) {
  struct ctx_object pool;
  if (!ctx_regions_find(CTX_OUTER, begin, &pool) || !pool.zeroed)
    return;
  for (uintptr_t at = begin; at < ctx_min(end, pool.end); at += ctx_chunk_span(at, end - at))
    ctx_chunk_for(at);
  spell_out_zeros(begin);
  spell_out_zeros(end - 1);
}

void ctx_custom_begin(uintptr_t begin, uint64_t size, const char *name) {
  if (!begin || !size || !has_shadow())
    return;
  if (CTX_UNLIKELY(ctx_watch.lifetimes))
    ctx_lifetime_begin(ctx_allocation(CTXSAN_OBJECT_CUSTOM, begin, size), name);
  carve_from_calloc(begin, begin + size);
  ctx_shadow_forget(begin, size);
  if (ctx_fits_extents(begin, size))
    ctx_extent_add(CTX_CUSTOM, begin, size);
  else
    ctx_regions_add((struct ctx_object){begin, begin + size, CTXSAN_OBJECT_CUSTOM, 0});
}

void ctx_custom_end(uintptr_t begin, uint32_t handle) {
  if (!ctx_chunks)
    return;
  uint64_t size = ctx_extent_remove(CTX_CUSTOM, begin);
  if (!size)
    size = remove_region(CTX_INNER, CTXSAN_OBJECT_CUSTOM, begin);
  /* Its memory stays with the program, and so its chunks stay too. */
  if (handle && ctx_watch.history)
    ctx_unread_blame(begin, size, handle);
  forget(begin, size);
  if (CTX_UNLIKELY(ctx_watch.lifetimes) && size)
    ctx_lifetime_end(ctx_allocation(CTXSAN_OBJECT_CUSTOM, begin, size));
}

void ctx_mapping_begin(uintptr_t begin, uint64_t size, bool is_shared) {
  size = ctx_round_up(size, CTX_SMALLEST_PAGE);
  if (!size || !has_shadow())
    return;
  if (CTX_UNLIKELY(ctx_watch.lifetimes))
    ctx_lifetime_begin(ctx_allocation(CTXSAN_OBJECT_MAPPING, begin, size), NULL);
  ctx_shadow_forget(begin, size);
  ctx_shadow_clear_blocks(begin, size);
  ctx_regions_add((struct ctx_object){begin, begin + size, CTXSAN_OBJECT_MAPPING, 0});
  if (is_shared)
    ctx_shared_add(begin, size);
  else
    ctx_shared_remove(begin, size);
}

bool ctx_mapping_end(uintptr_t begin, uint64_t size) {
  size = ctx_round_up(size, CTX_SMALLEST_PAGE);
  if (!size || !ctx_chunks || begin % CTX_SMALLEST_PAGE ||
      (begin | size | (begin + size)) >> CTX_ADDRESS_BITS)
    return false;
  struct ctx_object mapping;
  if (CTX_UNLIKELY(ctx_watch.lifetimes) && ctx_regions_next(CTX_OUTER, begin, &mapping) &&
      mapping.begin < begin + size)
    ctx_lifetime_end(ctx_allocation(CTXSAN_OBJECT_MAPPING, begin, size));
  ctx_regions_remove(CTX_OUTER, begin, begin + size);
  ctx_shadow_release(begin, size);
  return ctx_shared_remove(begin, size);
}

/* A mapping is never read unchecked, so the usual guard page, which was never stored to, costs
 * nothing. */
void ctx_protecting(uintptr_t begin, uint64_t size) {
  struct ctx_object object;
  if (!ctx_object_find(begin, &object) || object.kind != CTXSAN_OBJECT_MAPPING ||
      ctx_unread_next(begin, begin + size) < begin + size)
    ctx_blocks_are_readable = false;
}

CTX_INLINE bool find_extent(struct ctx_chunk *chunk, enum ctx_extent_plane plane,
                            enum ctxsan_object_kind kind, uintptr_t address,
                            struct ctx_object *found) {
  found->kind = kind;
  return ctx_extent_find(chunk, plane, address, found);
}

/* A variable is never removed, so a block, which is, goes before one. */
bool ctx_object_find(uintptr_t address, struct ctx_object *found) {
  if (address >> CTX_ADDRESS_BITS)
    return false;
  struct ctx_chunk *chunk = ctx_chunk_at(address);
  return (chunk && (find_extent(chunk, CTX_CUSTOM, CTXSAN_OBJECT_CUSTOM, address, found) ||
                    find_extent(chunk, CTX_BLOCKS, CTXSAN_OBJECT_HEAP, address, found) ||
                    find_extent(chunk, CTX_VARIABLES, CTXSAN_OBJECT_STACK, address, found))) ||
         ctx_regions_find(CTX_INNER, address, found) ||
         ctx_regions_find(CTX_OUTER, address, found) ||
         (ctx_global_next(address, found) && found->begin <= address);
}
