#include "core/accesses/tags.h"

#include "core/accesses/times.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/owners/owners.h"
#include "core/tallies.h"

_Thread_local uint32_t ctx_object_at_hand;

static struct ctx_table tags;

CTX_NOINLINE static void count_new(uint64_t tagged, struct ctx_tag tag, uint64_t amount) {
  uint64_t bits = __builtin_bit_cast(uint64_t, tag);
  ctx_lock();
  struct ctx_entry *entry = bits ? ctx_table_at(&tags, tagged) : NULL;
  if (entry)
    entry->value = bits;
  ctx_unlock();
  if (entry || !bits) {
    __ctxsan_count(tagged, amount);
    return;
  }
  CTX_LOSE(tags);
  uint64_t key = ctx_tag_key(tagged, tag);
  __ctxsan_count(key, amount);
  if (tag.scope & CTX_TAG_WHOLE)
    ctx_count(ctx_key_handle(key), 0, ctx_bytes_outcome(ctx_key_outcome(key)), amount);
}

void ctx_count_tagged_slowly(uint64_t tagged, struct ctx_tag tag, uint64_t amount) {
  if (!CTX_LIKELY(ctx_count_if_known(tagged, amount)))
    count_new(tagged, tag, amount);
}

void ctx_count_tagged_store_slowly(uint64_t tagged, struct ctx_tag tag, uint64_t size,
                                   uint64_t bits) {
  uint64_t weight = ctx_key_outcome(tagged) & CTX_SILENT
                        ? ctx_store_weight(ctx_count_probe(tagged)->value, size)
                        : 0;
  if (weight)
    ctx_tally_silent(ctx_key_handle(ctx_tag_key(tagged, tag)), bits, size, weight);
  ctx_count_tagged_slowly(tagged, tag, size);
}

struct ctx_tag ctx_tag_of(uint64_t tagged) {
  return __builtin_bit_cast(struct ctx_tag, ctx_table_get(&tags, tagged));
}

/* The bytes from one on that have its class and lie in its unit, a bit for each. */
CTX_INLINE uint64_t rest_of_unit(uint64_t classes, uint64_t offset, unsigned unit) {
  uint64_t others = classes ^ ctx_repeat(classes & CTX_STORE_CLASS, 8);
  uint64_t alike = ~(others + ctx_repeat(7, 8)) >> 3 & ctx_repeat(1, 8);
  return ctx_gather_bits(alike) & ctx_low_bits(unit - (offset & (unit - 1)));
}

/* Bytes that count together. */
struct stretch {
  uint32_t earlier, object;
  uint64_t time, size;
};

CTX_INLINE void count_stretch(struct stretch stretch, uint64_t key) {
  if (stretch.size)
    ctx_count_tagged(key | ctx_count_key(0, stretch.earlier, 0), stretch.object,
                     stretch.time ? ctx_scope_since(stretch.time) : NULL, 0, stretch.size);
}

void ctx_blame_tagged(struct ctx_chunk *chunk, uint64_t offset, uint64_t chosen, enum ctx_side side,
                      uint64_t key) {
  struct ctx_times *times = ctx_watch.scope ? chunk->times : NULL;
  /* A free is no access to any one field, so each store goes by its own. */
  bool by_address = ctx_watch.objects && ctx_key_outcome(key) == CTX_UNREAD;
  struct stretch stretch = {0};
  uint64_t zeroed_at = 0;
  while (chosen) {
    unsigned first = __builtin_ctzll(chosen);
    uint64_t at = offset + first, classes = ctx_classes_at(chunk, at, side);
    unsigned class = classes & CTX_STORE_CLASS;
    uint64_t bytes =
        class == 1 ? 1 : rest_of_unit(classes, at, class ? 1u << (class - 1) : 8) & chosen >> first;
    chosen &= ~(bytes << first);
    struct stretch next = {.object = ctx_object_at_hand, .size = ctx_count_bits(bytes)};
    if (class) {
      next.earlier = *ctx_handle_at(chunk, side, class, at);
      next.time = times ? *ctx_time_at(times, side, class, at) : 0;
    } else if (side == CTX_STORES) {
      next.earlier = chunk->zeroed[at / CTX_ZEROED_UNIT];
      if (ctx_watch.scope && !zeroed_at)
        zeroed_at = ctx_calloc_time(chunk->begin + at);
      next.time = zeroed_at;
    } else {
      continue;
    }
    if (by_address)
      next.object = ctx_object_of(chunk->begin + at, next.size);
    if (next.earlier == stretch.earlier && next.time == stretch.time &&
        next.object == stretch.object) {
      stretch.size += next.size;
    } else {
      count_stretch(stretch, key);
      stretch = next;
    }
  }
  count_stretch(stretch, key);
}
