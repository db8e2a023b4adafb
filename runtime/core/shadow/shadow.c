#include "core/shadow/shadow.h"

#include "common/support/pages.h"
#include "common/support/syscall.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/contexts/thread.h"
#include "core/shadow/lent.h"
#include "core/shadow/regions.h"
#include "core/shadow/wipe.h"
#include "platform/growing.h"
#include "platform/limits.h"
#include "platform/message.h"

#include <string.h>
#include <sys/mman.h>

char **ctx_chunks;
struct ctx_chunk *ctx_chunks_in_use;
uint8_t ctx_occupied[];

/* A spare chunk stays mapped, because a thread that follows a stale pointer may yet read it. A
 * hollow one is as safe, and takes next to no address space. */
static struct ctx_chunk *spare, *hollow;
static uint64_t mapped_bytes;
static bool is_exhausted;
static unsigned surrenders; /* Those that have not yet been resumed. */

static void *make_sparse(void *pages, size_t size) {
  if (pages) {
    ctx_syscall(SYS_madvise, pages, size, MADV_NOHUGEPAGE);
    ctx_syscall(SYS_madvise, pages, size, MADV_DONTDUMP);
    mapped_bytes += size;
  }
  return pages;
}

static void *map_sparse(size_t size) { return make_sparse(ctx_pages_map_apart(size), size); }

bool ctx_shadow_init(void) {
  if (!CTX_LOAD(ctx_chunks)) {
    ctx_lock();
    if (!ctx_chunks)
      CTX_STORE(ctx_chunks, map_sparse(CTX_CHUNK_COUNT * sizeof *ctx_chunks));
    ctx_unlock();
  }
  return ctx_chunks;
}

char **ctx_no_chunks(void) {
  static char **empty;
  if (!empty)
    empty = map_sparse(CTX_CHUNK_COUNT * sizeof *empty);
  return empty ? empty : ctx_chunks;
}

/* Under a limit on address space, an eighth stays free for what cannot ask us to make room: the
 * program's stack, its libraries, and our own profile. */
static bool may_map(size_t size, unsigned most_quarters) {
  uint64_t limit = ctx_address_space_limit();
  return limit == CTX_UNLIMITED || (mapped_bytes + size <= limit / 4 * most_quarters &&
                                    ctx_address_space_used() + size <= limit / 8 * 7);
}

/* This is never given back, so more is left to a program that has threads' stacks to pay for. */
void *ctx_shadow_map(size_t size) {
  return may_map(size, ctx_is_only_thread() ? 3 : 2) ? map_sparse(size) : NULL;
}

static void *refill(void *pages, size_t size) {
  return may_map(size, 3) && ctx_pages_refill(pages, size) ? make_sparse(pages, size) : NULL;
}

static struct ctx_chunk *unused_chunk(void) {
  struct ctx_chunk *chunk = spare ? spare : hollow;
  if (!chunk)
    return may_map(sizeof *chunk, 3) ? map_sparse(sizeof *chunk) : NULL;
  struct ctx_chunk *next = chunk->next;
  struct ctx_times *times = chunk->times;
  if (spare) {
    spare = next;
    return chunk;
  }
  if (!refill(chunk, sizeof *chunk))
    return NULL;
  hollow = next;
  chunk->times = times ? refill(times, sizeof *times) : NULL;
  return chunk;
}

void *ctx_shadow_table(size_t size) {
  void *table = map_sparse(size);
  if (!table)
    ctx_die("cannot reserve %zu MB of address space; raise the limit (ulimit -v)", size >> 20);
  return table;
}

void ctx_occupy(uintptr_t begin, uintptr_t end) {
  for (uintptr_t bit = begin >> 32; bit <= end >> 32 && bit < 8 * sizeof ctx_occupied; bit++)
    ctx_occupied[bit / 8] |= 1 << bit % 8;
}

static void link_chunk(struct ctx_chunk *chunk, uintptr_t address) {
  chunk->begin = ctx_round_down(address, CTX_CHUNK);
  ctx_occupy(chunk->begin, chunk->begin + CTX_CHUNK);
  chunk->next = ctx_chunks_in_use;
  if (ctx_chunks_in_use)
    ctx_chunks_in_use->previous = chunk;
  ctx_chunks_in_use = chunk;
  ctx_regions_mark_zeroed(chunk);
  CTX_STORE(ctx_chunks[ctx_chunk_index(address)], (char *)chunk);
}

static void unlink_chunk(struct ctx_chunk *chunk) {
  CTX_STORE(ctx_chunks[ctx_chunk_index(chunk->begin)], NULL);
  *(chunk->previous ? &chunk->previous->next : &ctx_chunks_in_use) = chunk->next;
  if (chunk->next)
    chunk->next->previous = chunk->previous;
}

struct ctx_chunk *ctx_chunk_create(uintptr_t address) {
  if (CTX_LOAD(is_exhausted) && !CTX_LOAD(spare))
    return NULL;
  ctx_lock();
  struct ctx_chunk *chunk = ctx_chunk_at(address);
  if (!chunk && !CTX_LOAD(surrenders)) {
    chunk = unused_chunk();
    if (chunk)
      link_chunk(chunk, address);
    else
      is_exhausted = true;
  }
  ctx_unlock();
  return chunk;
}

struct ctx_times *ctx_times_create(struct ctx_chunk *chunk) {
  static bool has_failed;
  if (!has_failed) {
    ctx_lock();
    if (!chunk->times)
      CTX_STORE(chunk->times, ctx_shadow_map(sizeof *chunk->times));
    has_failed = !chunk->times;
    ctx_unlock();
  }
  if (!chunk->times)
    CTX_LOSE(tags);
  return chunk->times;
}

/* Returns the whole pages of a range to the system; and clears the rest, if it must be zero. */
static void release(void *from, uint64_t size, bool must_be_zero) {
  uintptr_t begin = (uintptr_t)from, end = begin + size;
  uintptr_t first = ctx_min(ctx_round_up(begin, CTX_LARGEST_PAGE), end);
  uintptr_t last = ctx_max(ctx_round_down(end, CTX_LARGEST_PAGE), first);
  if (first < last)
    ctx_pages_release((void *)first, last - first);
  if (must_be_zero) {
    ctx_clear_sparingly(from, first - begin);
    ctx_clear_sparingly((char *)last, end - last);
  }
}

static void clear(void *at, uint64_t size, bool is_large) {
  if (is_large)
    release(at, size, true);
  else
    ctx_clear_sparingly(at, size);
}

void ctx_shadow_clear(void *at, uint64_t size) { clear(at, size, size >= CTX_WORTH_RELEASING); }

static void clear_extents(struct ctx_chunk *chunk, enum ctx_extent_plane plane, uint64_t offset,
                          uint64_t size, bool is_large) {
  uint64_t first = ctx_round_up(offset, CTX_EXTENT_UNIT) / CTX_EXTENT_UNIT;
  uint64_t end = ctx_round_up(offset + size, CTX_EXTENT_UNIT) / CTX_EXTENT_UNIT;
  if (chunk->has_extents[plane])
    clear(&chunk->extents[plane][first], (end - first) * sizeof(uint16_t), is_large);
}

static void forget(struct ctx_chunk *chunk, uint64_t offset, uint64_t size, bool is_large) {
  clear(&chunk->state[offset], size, is_large);
  for (uint64_t page = offset / CTX_ZEROED_UNIT; page * CTX_ZEROED_UNIT < offset + size; page++)
    if (chunk->zeroed[page])
      chunk->zeroed[page] = 0;
  clear_extents(chunk, CTX_VARIABLES, offset, size, is_large);
  clear_extents(chunk, CTX_CUSTOM, offset, size, is_large);
}

void ctx_shadow_forget(uintptr_t begin, uint64_t size) {
  bool is_large = size >= CTX_WORTH_RELEASING;
  for (uint64_t span; size; begin += span, size -= span) {
    span = ctx_chunk_span(begin, size);
    struct ctx_chunk *chunk = ctx_chunk_at(begin);
    if (chunk)
      forget(chunk, ctx_chunk_offset(begin), span, is_large);
  }
}

void ctx_shadow_clear_blocks(uintptr_t begin, uint64_t size) {
  for (uint64_t span; size; begin += span, size -= span) {
    span = ctx_chunk_span(begin, size);
    struct ctx_chunk *chunk = ctx_chunk_at(begin);
    if (chunk)
      clear_extents(chunk, CTX_BLOCKS, ctx_chunk_offset(begin), span, span >= CTX_WORTH_RELEASING);
  }
}

static void release_times(struct ctx_times *times) {
  if (times)
    ctx_pages_release(times, sizeof *times);
}

static void retire(struct ctx_chunk *chunk) {
  struct ctx_times *times = chunk->times;
  unlink_chunk(chunk);
  ctx_pages_release(chunk, sizeof *chunk);
  release_times(chunk->times = times);
  chunk->next = spare;
  spare = chunk;
}

static void release_part(struct ctx_chunk *chunk, uint64_t offset, uint64_t size) {
  forget(chunk, offset, size, true);
  clear_extents(chunk, CTX_BLOCKS, offset, size, true);
  release(&chunk->value[offset], size, false);
  uint64_t first = ctx_round_up(offset, 8), end = ctx_max(ctx_round_down(offset + size, 8), first);
  for (enum ctx_side side = CTX_STORES; side <= CTX_LOADS; side++)
    for (unsigned class = 1; class <= ctx_class_of(8); class += class == 1 ? 2 : 1) {
      uint64_t units = (end - first) >> (class - 1);
      release(ctx_handle_at(chunk, side, class, first), units * sizeof(uint32_t), false);
      if (chunk->times)
        release(ctx_time_at(chunk->times, side, class, first), units * sizeof(uint64_t), false);
    }
}

void ctx_shadow_release(uintptr_t begin, uint64_t size) {
  for (uint64_t span; size; begin += span, size -= span) {
    span = ctx_chunk_span(begin, size);
    struct ctx_chunk *chunk = ctx_chunk_at(begin);
    if (chunk && span == CTX_CHUNK) {
      ctx_lock();
      if (ctx_chunk_at(begin) == chunk)
        retire(chunk);
      ctx_unlock();
    } else if (chunk) {
      release_part(chunk, ctx_chunk_offset(begin), span);
    }
  }
}

void ctx_shadow_forget_all(void) {
  ctx_lock();
  for (const struct ctx_thread *thread = ctx_threads; thread; thread = thread->next)
    ctx_has_missed_loans |= thread->outermost != NULL; /* It has run instrumented code. */
  ctx_regions_forget_all();
  for (struct ctx_chunk *chunk = ctx_chunks_in_use; chunk; chunk = chunk->next)
    ctx_wipe(chunk);
  ctx_unlock();
}

void ctx_shadow_release_all(void) {
  ctx_lock();
  for (struct ctx_chunk *chunk = ctx_chunks_in_use; chunk; chunk = chunk->next) {
    release(&chunk->is_dirty, (char *)(chunk + 1) - (char *)&chunk->is_dirty, false);
    release_times(chunk->times);
  }
  ctx_unlock();
}

/* Another thread may be using the pages at this moment. */
static bool give_up(void *pages, size_t size) {
  if (ctx_is_only_thread())
    ctx_pages_unmap(pages, size);
  else if (!ctx_pages_hollow(pages, size, PROT_READ | PROT_WRITE))
    return false;
  mapped_bytes -= size;
  return true;
}

void ctx_shadow_surrender(void) {
  ctx_lock();
  CTX_ADD(surrenders, 1);
  ctx_has_missed_loans = true;
  if (ctx_chunks_in_use) {
    CTX_LOSE(shadow);
    ctx_regions_forget_all();
  }
  while (ctx_chunks_in_use)
    retire(ctx_chunks_in_use);
  while (spare) {
    struct ctx_chunk *chunk = spare, *next = chunk->next;
    struct ctx_times *times = chunk->times;
    if (!give_up(chunk, sizeof *chunk))
      break;
    spare = next;
    if (times && !give_up(times, sizeof *times))
      times = NULL;
    if (!ctx_is_only_thread()) {
      chunk->times = times;
      chunk->next = hollow;
      hollow = chunk;
    }
  }
  is_exhausted = false;
  ctx_unlock();
}

void ctx_shadow_resume(void) { CTX_ADD(surrenders, -1); }
