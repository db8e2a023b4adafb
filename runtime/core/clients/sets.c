/* sets.c: a set is a ring of bitmaps, and a row's value points to the one last used. */
#include "core/clients/sets.h"

#include "core/clients/clients.h"
#include "core/losses.h"
#include "core/options/options.h"
#include "core/thread.h"
#include "support/sort.h"

enum { BLOCK_BYTES = CTXSAN_PART_BYTES, INDEX_BITS = 48 - 11, MOST_SETS = 1 << (64 - INDEX_BITS) };

struct block {
  struct block *next;
  uint64_t set; /* Its number on its thread. */
  struct ctxsan_part part;
};

CTX_INLINE struct block *block_of(uint64_t value) {
  return value ? (struct block *)(value - offsetof(struct block, part)) : NULL;
}

CTX_INLINE uint64_t index_of(uint64_t key) { return key & ctx_low_bits(INDEX_BITS); }

CTX_NOINLINE static struct block *add_block(struct ctx_seat *seat, struct block *last,
                                            uint64_t key) {
  static uint64_t spent;
  enum { COST = sizeof(struct block) + 3 * sizeof(struct ctx_entry) };
  bool fits = key >> INDEX_BITS && CTX_LOAD(spent) >> 20 < ctx_options.max_set_data;
  struct ctx_entry *entry = fits ? ctx_table_at(&seat->blocks, key) : NULL;
  struct block *block = entry ? ctx_pool_take(&seat->thread->pool, sizeof *block) : NULL;
  if (!block) {
    CTX_LOSE(sets);
    return NULL;
  }
  CTX_ADD(spent, COST);
  entry->value = (uintptr_t)block;
  block->set = key >> INDEX_BITS;
  block->part.index = index_of(key);
  block->next = last ? last->next : block;
  if (last)
    CTX_STORE(last->next, block);
  return block;
}

CTX_INLINE struct block *block_at(struct ctxsan_self *self, uint64_t *value, uintptr_t address) {
  struct block *last = block_of(*value);
  uint64_t index = index_of(address / BLOCK_BYTES);
  if (CTX_LIKELY(last && last->part.index == index))
    return last;
  struct ctx_seat *seat = ctx_seat_of(self);
  uint64_t set = last ? last->set : seat->set_count + 1 < MOST_SETS ? ++seat->set_count : 0;
  uint64_t key = set << INDEX_BITS | index;
  struct block *block = (struct block *)ctx_table_get(&seat->blocks, key);
  if (CTX_UNLIKELY(!block) && !(block = add_block(seat, last, key)))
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

static int by_index(const void *a, const void *b, void *context) {
  (void)context;
  return CTX_ORDER((*(const struct block *const *)a)->part.index,
                   (*(const struct block *const *)b)->part.index);
}

/* The ranges go straight into the builder's table, since there may be millions. */
static void add_word(struct ctx_builder *builder, uint32_t first, uint64_t base, uint64_t bits) {
  struct ctx_profile *profile = &builder->profile;
  while (bits) {
    uint64_t begin = __builtin_ctzll(bits), carried = bits + (UINT64_C(1) << begin);
    uint64_t end = carried ? __builtin_ctzll(carried) : 64;
    bits &= carried;
    struct ctx_profile_range *last =
        profile->range_count > first ? &profile->ranges[profile->range_count - 1] : NULL;
    if (last && last->end == base + begin)
      last->end = base + end;
    else
      *CTX_PUSH(builder->arena, profile->ranges, profile->range_count) =
          (struct ctx_profile_range){base + begin, base + end};
  }
}

uint32_t ctx_set_collect(struct ctx_builder *builder, uint64_t value) {
  const struct block *start = block_of(value), *block = start;
  if (!start)
    return 0;
  size_t count = 0;
  do
    count++;
  while ((block = CTX_LOAD(block->next)) != start);
  const struct block **blocks = CTX_NEW(builder->arena, const struct block *, count);
  for (size_t i = 0; i < count; i++, block = CTX_LOAD(block->next))
    blocks[i] = block;
  ctx_sort((void *)blocks, count, sizeof *blocks, by_index, NULL);

  struct ctx_profile *profile = &builder->profile;
  uint32_t first = profile->range_count;
  for (size_t i = 0; i < count; i++)
    for (uint64_t at = 0; at < BLOCK_BYTES; at += 64)
      add_word(builder, first, blocks[i]->part.index * BLOCK_BYTES + at,
               blocks[i]->part.bits[at / 64]);
  ctx_arena_release(builder->arena, (void *)blocks, count, sizeof *blocks);
  if (first == profile->range_count)
    return 0;
  *CTX_PUSH(builder->arena, profile->sets, profile->set_count) =
      (struct ctx_profile_set){first, profile->range_count - first};
  return profile->set_count - 1;
}
