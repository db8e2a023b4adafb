#include "core/objects/objects.h"

#include "core/base/watch.h"
#include "core/contexts/tree.h"
#include "core/modules/globals.h"
#include "core/objects/blocks.h"
#include "core/objects/escape.h"
#include "core/objects/lifetimes.h"
#include "core/objects/thread_locals.h"
#include "core/shadow/analysis.h"
#include "core/shadow/extents.h"
#include "core/shadow/lent.h"
#include "core/shadow/unread.h"

enum { HEADER = 16 };

/* Whether a block goes back to the system when freed, or soon after; so then does its shadow.
 * One that has a mapping of its own from glibc begins just after a page does. */
CTX_INLINE bool is_returned(uintptr_t begin, uint64_t size) {
  return size >= CTX_MAY_BE_MAPPED &&
         (size >= CTX_WORTH_RELEASING || begin % CTX_SMALLEST_PAGE == HEADER);
}

bool ctx_blocks_are_readable;
_Thread_local uintptr_t ctx_newest_block;

CTX_INLINE bool has_shadow(void) { return CTX_LIKELY(ctx_chunks) || ctx_shadow_init(); }

/* While nothing is watched there is no history to clear: the next burst begins with none.
 * Returns whether the bytes are known to be private. */
CTX_INLINE bool forget(uintptr_t begin, uint64_t size) {
  if (!ctx_watch.history)
    return false;
  /* A block hides the variables that once lay there, so only custom objects would need erasing. */
  struct ctx_chunk *chunk = ctx_small_chunk(ctx_chunks, begin, size);
  if (CTX_LIKELY(chunk && !chunk->has_extents[CTX_CUSTOM]))
    ctx_clear_small(&chunk->state[ctx_chunk_offset(begin)], size);
  else
    ctx_shadow_forget(begin, size);
  return chunk;
}

/* An interceptor and a model may both report one allocation. */
CTX_INLINE bool is_told_twice(uintptr_t begin) {
  struct ctx_object known;
  return begin == ctx_newest_block && ctx_object_find(begin, &known) && known.begin == begin &&
         known.kind == CTXSAN_OBJECT_HEAP;
}

CTX_INLINE void begin_block(uintptr_t begin, uint64_t size, uint32_t zeroed, unsigned flags,
                            uint64_t old_size) {
  if (!begin || !size || !has_shadow())
    return;
  if (CTX_UNLIKELY(ctx_watch.lifetimes))
    ctx_lifetime_begin(ctx_allocation(CTXSAN_OBJECT_HEAP, begin, size), NULL);
  bool is_told = CTX_WANTS(on_block) && !is_told_twice(begin);
  bool is_private = forget(begin, size), is_small = ctx_fits_extents(begin, size);
  if (!ctx_watch.history || !ctx_watch.values)
    zeroed = 0;
  if (CTX_UNLIKELY(!is_small || !ctx_blocks_are_readable))
    ctx_shadow_clear_blocks(begin, size);
  if (CTX_LIKELY(is_small))
    ctx_extent_add(CTX_BLOCKS, begin, size);
  else
    ctx_regions_add((struct ctx_object){begin, begin + size, CTXSAN_OBJECT_HEAP, flags, zeroed});
  if (ctx_watch.history && (!is_private || flags & CTX_OBJECT_LENT))
    ctx_lent_begin(begin, size, flags & CTX_OBJECT_LENT, CTX_AMONG_BLOCKS);
  if (zeroed)
    ctx_shadow_analysis->on_calloc(begin, size, zeroed);
  if (is_told)
    ctx_tell_block((struct ctxsan_block){begin, size, ctx_call_handle(__ctxsan_tls.call),
                                         CTXSAN_BLOCK_ALLOCATED, .old_size = old_size});
}

void ctx_block_begin(uintptr_t begin, uint64_t size, uint32_t zeroed, bool is_lent) {
  begin_block(begin, size, zeroed, is_lent ? CTX_OBJECT_LENT : 0, 0);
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
  if (is_returned(begin, size)) {
    ctx_shadow_release(begin, size);
    if (begin % CTX_SMALLEST_PAGE == HEADER)
      ctx_lent_forget(begin, size - (begin + size) % CTX_CARD);
  } else {
    forget(begin, size);
  }
  ctx_lent_await_scan();
}

CTX_INLINE uint64_t end_block(uintptr_t begin, uint32_t handle, enum ctxsan_block_step step) {
  if (!begin || !ctx_chunks)
    return 0;
  uint64_t size = ctx_extent_remove(CTX_BLOCKS, begin);
  if (!size)
    size = remove_region(CTX_OUTER, CTXSAN_OBJECT_HEAP, begin);
  if (size && CTX_WANTS(on_block))
    ctx_tell_block((struct ctxsan_block){
        begin, size, handle ? handle : ctx_call_handle(__ctxsan_tls.call), .step = step});
  if (size)
    end_history(begin, size, handle);
  if (CTX_UNLIKELY(ctx_watch.lifetimes) && size) /* A model runs before its call is in progress. */
    ctx_lifetime_end(handle ? (struct ctxsan_allocation){begin, size, handle, CTXSAN_OBJECT_HEAP}
                            : ctx_allocation(CTXSAN_OBJECT_HEAP, begin, size));
  return size;
}

uint64_t ctx_block_end(uintptr_t begin, uint32_t handle) {
  return end_block(begin, handle, CTXSAN_BLOCK_FREED);
}

/* Its new bytes have no history, and are lent if the others are. */
void ctx_block_extend(uintptr_t begin, uint64_t size) {
  struct ctx_object block;
  struct ctx_chunk *chunk = ctx_watch.history ? ctx_chunk_at(begin) : NULL;
  bool is_small = chunk && ctx_extent_find(chunk, CTX_BLOCKS, begin, &block);
  if (!ctx_watch.history || !(is_small || ctx_regions_find(CTX_OUTER, begin, &block)) ||
      block.begin != begin || begin + size <= block.end)
    return;
  uintptr_t tail = block.end;
  bool is_lent = ctx_is_lent((const void *)begin);
  if (is_small)
    block = (struct ctx_object){begin, tail, CTXSAN_OBJECT_HEAP, is_lent ? CTX_OBJECT_LENT : 0, 0};
  block.end = begin + size;
  ctx_shadow_forget(tail, block.end - tail);
  if (is_small && ctx_fits_extents(begin, size)) {
    ctx_extent_add(CTX_BLOCKS, begin, size);
  } else {
    ctx_extent_remove(CTX_BLOCKS, begin);
    ctx_regions_add(block);
  }
  ctx_lent_begin(tail, block.end - tail, is_lent, CTX_AMONG_BLOCKS);
}

/* The pointers in a lent object are followed now, since its successor is not scanned. */
static unsigned handed_on(uintptr_t begin) {
  if (!ctx_is_lent((const void *)begin))
    return CTX_OBJECT_UNSCANNED;
  ctx_take_lent_as_read();
  return CTX_OBJECT_LENT;
}

struct ctx_resized ctx_block_resizing(uintptr_t begin) {
  unsigned flags = begin ? handed_on(begin) : 0;
  return (struct ctx_resized){end_block(begin, 0, CTXSAN_BLOCK_RESIZED), flags};
}

void ctx_block_resized(uintptr_t begin, uint64_t size, struct ctx_resized old, bool is_lent) {
  unsigned flags = old.flags | (is_lent ? CTX_OBJECT_LENT : 0);
  begin_block(begin, size, 0, flags, old.size);
  if (begin && flags == CTX_OBJECT_UNSCANNED && ctx_fits_extents(begin, size))
    ctx_stored_unseen((const void *)begin, ctx_min(size, old.size));
}

/* Chunks made later would note the zeros again, so they are made now. */
static void carve_from_calloc(uintptr_t begin, uintptr_t end) {
  struct ctx_object pool;
  if (!ctx_regions_find(CTX_OUTER, begin, &pool) || !pool.zeroed)
    return;
  for (uintptr_t at = begin; at < ctx_min(end, pool.end); at += ctx_chunk_span(at, end - at))
    ctx_chunk_for(at);
  ctx_shadow_analysis->on_page_split(begin);
  ctx_shadow_analysis->on_page_split(end - 1);
}

/* A library that was handed a pool can reach all that is carved from it. A small pool keeps no
 * record of that but its bytes'. */
static bool is_in_lent_pool(uintptr_t begin) {
  struct ctx_object pool;
  if (ctx_regions_find(CTX_OUTER, begin, &pool) ||
      (ctx_global_next(begin, &pool) && pool.begin <= begin))
    return pool.flags & CTX_OBJECT_LENT;
  return ctx_is_lent((const void *)begin);
}

void ctx_custom_begin(uintptr_t begin, uint64_t size, const char *name) {
  if (!begin || !size || !has_shadow())
    return;
  if (CTX_UNLIKELY(ctx_watch.lifetimes))
    ctx_lifetime_begin(ctx_allocation(CTXSAN_OBJECT_CUSTOM, begin, size), name);
  bool is_lent = is_in_lent_pool(begin);
  carve_from_calloc(begin, begin + size);
  ctx_shadow_forget(begin, size);
  if (ctx_fits_extents(begin, size))
    ctx_extent_add(CTX_CUSTOM, begin, size);
  else
    ctx_regions_add((struct ctx_object){begin, begin + size, CTXSAN_OBJECT_CUSTOM,
                                        is_lent ? CTX_OBJECT_LENT : 0, 0});
  if (ctx_watch.history)
    ctx_lent_begin(begin, size, is_lent, CTX_AMONG_ANYTHING);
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

/* A mapping that is laid over a part of another makes one array with what is left of that. */
static bool splits_mapping(uintptr_t begin, uintptr_t end) {
  struct ctx_object old;
  if (!ctx_regions_find(CTX_OUTER, begin, &old) || (old.begin == begin && old.end <= end))
    return false;
  ctx_lend((const void *)begin);
  return true;
}

void ctx_mapping_begin(uintptr_t begin, uint64_t size, unsigned flags) {
  size = ctx_round_up(size, CTX_SMALLEST_PAGE);
  if (!size || !has_shadow())
    return;
  if (CTX_UNLIKELY(ctx_watch.lifetimes))
    ctx_lifetime_begin(ctx_allocation(CTXSAN_OBJECT_MAPPING, begin, size), NULL);
  ctx_shadow_forget(begin, size);
  ctx_shadow_clear_blocks(begin, size);
  if (flags & CTX_OBJECT_SHARED)
    ctx_expect_concurrent_readers();
  if (flags & CTX_OBJECT_SHARED || splits_mapping(begin, begin + size))
    flags |= CTX_OBJECT_LENT;
  ctx_regions_add((struct ctx_object){begin, begin + size, CTXSAN_OBJECT_MAPPING, flags, 0});
  ctx_lent_forget(begin, size);
}

/* An array may span the pieces of successive calls, so those make one object. */
void ctx_break_moved(uintptr_t old, intptr_t change) {
  if (!change || !has_shadow())
    return;
  uintptr_t begin = change < 0 ? old + change : old, end = change < 0 ? old : old + change;
  ctx_shadow_forget(begin, end - begin);
  ctx_shadow_clear_blocks(begin, end - begin);
  struct ctx_object heap;
  if (!ctx_regions_find(CTX_OUTER, begin - 1, &heap) || heap.kind != CTXSAN_OBJECT_MAPPING)
    heap = (struct ctx_object){begin, begin, CTXSAN_OBJECT_MAPPING, 0, 0};
  heap.end = end;
  if (change < 0)
    ctx_regions_remove(CTX_OUTER, begin, end);
  else
    ctx_regions_add(heap);
  /* The first card may hold older objects too. */
  uintptr_t whole = ctx_min(ctx_round_up(begin, CTX_CARD), end);
  ctx_lent_forget(whole, end - whole);
  if (ctx_watch.history)
    ctx_lent_begin(begin, whole - begin, heap.flags & CTX_OBJECT_LENT, CTX_AMONG_ANYTHING);
}

static bool are_pages(uintptr_t begin, uint64_t size) {
  return size && ctx_chunks && begin % CTX_SMALLEST_PAGE == 0 &&
         !((begin | size | (begin + size)) >> CTX_ADDRESS_BITS);
}

void ctx_mapping_end(uintptr_t begin, uint64_t size) {
  size = ctx_round_up(size, CTX_SMALLEST_PAGE);
  if (!are_pages(begin, size))
    return;
  struct ctx_object mapping;
  if (CTX_UNLIKELY(ctx_watch.lifetimes) && ctx_regions_next(CTX_OUTER, begin, &mapping) &&
      mapping.begin < begin + size)
    ctx_lifetime_end(ctx_allocation(CTXSAN_OBJECT_MAPPING, begin, size));
  ctx_regions_remove(CTX_OUTER, begin, begin + size);
  ctx_lent_forget(begin, size);
  ctx_shadow_release(begin, size);
}

unsigned ctx_mapping_resizing(uintptr_t begin, uint64_t size) {
  struct ctx_object old;
  if (!ctx_regions_find(CTX_OUTER, begin, &old))
    old.flags = CTX_OBJECT_LENT;
  unsigned flags = old.flags & CTX_OBJECT_SHARED ? old.flags
                   : are_pages(begin, size)      ? handed_on(begin)
                                                 : old.flags;
  ctx_mapping_end(begin, size);
  return flags;
}

/* A mapping is never read unchecked, so the usual guard page, which was never stored to, costs
 * nothing. */
void ctx_protect(uintptr_t begin, uint64_t size, bool is_readable) {
  size = ctx_round_up(size, CTX_SMALLEST_PAGE);
  if (!are_pages(begin, size))
    return;
  bool is_used = ctx_lent_protect(begin, size, is_readable);
  struct ctx_object object;
  if (!is_readable &&
      (is_used || !ctx_object_find(begin, &object) || object.kind != CTXSAN_OBJECT_MAPPING))
    ctx_blocks_are_readable = false;
}

CTX_INLINE bool find_extent(struct ctx_chunk *chunk, enum ctx_extent_plane plane,
                            enum ctxsan_object_kind kind, uintptr_t address,
                            struct ctx_object *found) {
  found->kind = kind;
  found->flags = CTX_OBJECT_LENT; /* Its cards are classified, unless it began unwatched. */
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
         (ctx_global_next(address, found) && found->begin <= address) ||
         ctx_thread_local_find(address, found);
}

void ctx_object_set_lent(const struct ctx_object *object) {
  if (object->flags & CTX_OBJECT_LENT)
    return;
  if (object->kind == CTXSAN_OBJECT_STATIC)
    ctx_global_set_lent(object->begin);
  else
    ctx_regions_set_lent(object);
}
