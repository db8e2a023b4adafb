/* sets.c: a set is a ring of bitmaps, and a row's value points to the one last used. */
#include "core/clients/sets.h"

#include "common/support/map.h"
#include "common/support/sort.h"
#include "core/base/losses.h"
#include "core/base/options.h"
#include "core/clients/clients.h"
#include "core/contexts/thread.h"

enum { BLOCK_BYTES = CTXSAN_PART_BYTES, INDEX_BITS = 48 - 11, MOST_SETS = 1 << (64 - INDEX_BITS) };

struct block {
  struct block *next;
  uint64_t set; /* Its number on its thread. */
  struct ctxsan_part part;
};

CTX_INLINE struct block *block_of(uint64_t value) {
  return value ? (struct block *)(value - offsetof(struct block, part)) : NULL;
}

/* Many sets have the same run of indexes, which would crowd together in the table. No two blocks
 * have one hash, and only set 0 has the hash 0. */
CTX_INLINE uint64_t key_of(uint64_t set, uint64_t index) {
  return ctx_hash(0, set << INDEX_BITS | index);
}

CTX_NOINLINE static struct block *add_block(struct ctx_listener *listener, struct block *last,
                                            uint64_t set, uint64_t index) {
  static uint64_t spent;
  enum { COST = sizeof(struct block) + 3 * sizeof(struct ctx_entry) };
  bool fits = set && CTX_LOAD(spent) >> 20 < ctx_options.max_set_data;
  struct ctx_entry *entry = fits ? ctx_table_at(&listener->blocks, key_of(set, index)) : NULL;
  struct block *block = entry ? ctx_pool_take(&listener->thread->pool, sizeof *block) : NULL;
  if (!block) {
    CTX_LOSE(sets);
    return NULL;
  }
  CTX_ADD(spent, COST);
  entry->value = (uintptr_t)block;
  block->set = set;
  block->part.index = index;
  block->next = last ? last->next : block;
  if (last)
    CTX_STORE(last->next, block);
  return block;
}

CTX_INLINE struct block *block_at(struct ctxsan_self *self, uint64_t *value, uintptr_t address) {
  struct block *last = block_of(*value);
  uint64_t index = address / BLOCK_BYTES & ctx_low_bits(INDEX_BITS);
  if (CTX_LIKELY(last && last->part.index == index))
    return last;
  struct ctx_listener *listener = ctx_listener_of(self);
  uint64_t set = last ? last->set : listener->set_count + 1 < MOST_SETS ? ++listener->set_count : 0;
  /* The ring is in the order of first use, which a loop that runs again follows. */
  struct block *block = last && last->next->part.index == index
                            ? last->next
                            : (struct block *)ctx_table_get(&listener->blocks, key_of(set, index));
  if (CTX_UNLIKELY(!block) && !(block = add_block(listener, last, set, index)))
    return NULL;
  CTX_STORE(*value, (uintptr_t)&block->part);
  return block;
}

void ctxsan_include_any(struct ctxsan_self *self, uint64_t *value, uintptr_t address,
                        uint64_t size) {
  for (uint64_t step; size; address += step, size -= step) {
    step = ctx_min(size, 64 - address % 64);
    struct block *block = block_at(self, value, address);
    if (block)
      block->part.bits[address % BLOCK_BYTES / 64] |= ctx_low_bits(step) << address % 64;
  }
}

/* ---- Into a profile ------------------------------------------------------------------------ */

/* With its index at hand, so that a sort does not wait for the blocks' memory. */
struct listed {
  uint64_t index;
  const uint64_t *bits;
};

static int by_index(const void *a, const void *b, void *context) {
  (void)context;
  return CTX_ORDER(((const struct listed *)a)->index, ((const struct listed *)b)->index);
}

static struct listed *list_blocks(struct ctx_arena *arena, const struct block *start,
                                  size_t *count) {
  const struct block *block = start;
  do
    ++*count;
  while ((block = CTX_LOAD(block->next)) != start);
  struct listed *list = CTX_NEW(arena, struct listed, *count);
  for (size_t i = 0; i < *count; i++, block = CTX_LOAD(block->next))
    list[i] = (struct listed){block->part.index, block->part.bits};
  ctx_sort(list, *count, sizeof *list, by_index, NULL);
  return list;
}

/* Appends the runs of a block's bits to a set's ranges, and returns their new end. */
static struct ctx_profile_range *add_runs(const struct ctx_profile_range *first,
                                          struct ctx_profile_range *next, struct listed block) {
  for (uint64_t word = 0; word < BLOCK_BYTES / 64; word++) {
    uint64_t base = block.index * BLOCK_BYTES + word * 64;
    for (uint64_t bits = __atomic_load_n(&block.bits[word], __ATOMIC_RELAXED); bits;) {
      uint64_t begin = base + __builtin_ctzll(bits), carried = bits + (bits & -bits);
      bits &= carried;
      if (next == first || next[-1].end != begin)
        next++->begin = begin;
      next[-1].end = base + (carried ? __builtin_ctzll(carried) : 64);
    }
  }
  return next;
}

/* The ranges go straight into the builder's table, since there may be millions. */
uint32_t ctx_set_collect(struct ctx_builder *builder, uint64_t value) {
  enum { MOST_RUNS = BLOCK_BYTES / 2, AHEAD = 2, LINE = 64 };
  if (!value)
    return 0;
  size_t count = 0;
  struct listed *list = list_blocks(builder->arena, block_of(value), &count);
  struct ctx_profile *profile = &builder->profile;
  uint32_t first = profile->range_count;
  for (size_t i = 0; i < count; i++) {
    for (size_t at = 0; i + AHEAD < count && at <= BLOCK_BYTES / 8; at += LINE)
      __builtin_prefetch((const char *)list[i + AHEAD].bits + at);
    struct ctx_profile_range *ranges = profile->ranges = ctx_arena_grow(
        builder->arena, profile->ranges, (size_t)profile->range_count + MOST_RUNS, sizeof *ranges);
    profile->range_count =
        add_runs(ranges + first, ranges + profile->range_count, list[i]) - ranges;
  }
  ctx_arena_release(builder->arena, list, count, sizeof *list);
  if (first == profile->range_count)
    return 0;
  *CTX_PUSH(builder->arena, profile->sets, profile->set_count) =
      (struct ctx_profile_set){first, profile->range_count - first};
  return profile->set_count - 1;
}
