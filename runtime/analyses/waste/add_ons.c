#include "analyses/waste/add_ons.h"

#include "analyses/waste/mode.h"
#include "analyses/waste/silent_values.h"
#include "analyses/waste/zeros.h"
#include "core/base/lock.h"
#include "core/base/losses.h"
#include "core/owners/owners.h"

_Thread_local uint32_t ctx_object_at_hand;

static struct ctx_table by_salted_key;

CTX_NOINLINE static void count_new(uint64_t salted, struct ctx_add_ons add_ons, uint64_t amount) {
  uint64_t bits = __builtin_bit_cast(uint64_t, add_ons);
  ctx_lock();
  struct ctx_entry *entry = bits ? ctx_table_at(&by_salted_key, salted) : NULL;
  if (entry)
    entry->value = bits;
  ctx_unlock();
  if (entry || !bits) {
    __ctxsan_count(salted, amount);
    return;
  }
  CTX_LOSE(tags);
  uint64_t key = ctx_toggle_salt(salted, add_ons);
  __ctxsan_count(key, amount);
  if (add_ons.scope & CTX_COUNTS_BYTES)
    ctx_count(ctx_key_handle(key), 0, ctx_bytes_outcome(ctx_key_outcome(key)), amount);
}

void ctx_count_salted_slowly(uint64_t salted, struct ctx_add_ons add_ons, uint64_t amount) {
  if (!CTX_LIKELY(ctx_count_if_known(salted, amount)))
    count_new(salted, add_ons, amount);
}

void ctx_count_salted_store_slowly(uint64_t salted, struct ctx_add_ons add_ons, uint64_t size,
                                   uint64_t bits) {
  uint64_t weight = ctx_key_outcome(salted) & CTX_SILENT
                        ? ctx_store_weight(ctx_count_probe(salted)->value, size)
                        : 0;
  if (weight)
    ctx_tally_silent(ctx_key_handle(ctx_toggle_salt(salted, add_ons)), bits, size, weight);
  ctx_count_salted_slowly(salted, add_ons, size);
}

struct ctx_add_ons ctx_add_ons_of(uint64_t salted) {
  return __builtin_bit_cast(struct ctx_add_ons, ctx_table_get(&by_salted_key, salted));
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
    ctx_count_salted(key | ctx_count_key(0, stretch.earlier, 0), stretch.object,
                     stretch.time ? ctx_scope_since(stretch.time) : NULL, 0, stretch.size);
}

void ctx_blame_with_add_ons(struct ctx_chunk *chunk, uint64_t offset, uint64_t chosen,
                            enum ctx_side side, uint64_t key) {
  struct ctx_times *times = ctx_waste_mode & CTX_SCOPE ? chunk->times : NULL;
  /* A free is no access to any one field, so each store goes by its own. */
  bool by_address = ctx_waste_mode & CTX_OBJECTS && ctx_key_outcome(key) == CTX_UNREAD;
  struct stretch stretch = {0};
  uint64_t zeroed_at = 0;
  while (chosen) {
    unsigned first = __builtin_ctzll(chosen);
    uint64_t at = offset + first, classes = ctx_classes_at(chunk, at, side);
    unsigned class = classes & CTX_STORE_CLASS;
    bool is_alone = class == 1 || (class && ctx_is_pattern(*ctx_handle_at(chunk, side, class, at)));
    uint64_t bytes =
        is_alone ? 1 : rest_of_unit(classes, at, class ? 1u << (class - 1) : 8) & chosen >> first;
    chosen &= ~(bytes << first);
    struct stretch next = {.object = ctx_object_at_hand, .size = ctx_count_bits(bytes)};
    if (class) {
      next.earlier = ctx_handle_of(chunk, side, class, at);
      next.time = times ? *ctx_time_at(times, side, class, at) : 0;
    } else if (side == CTX_STORES) {
      next.earlier = chunk->zeroed[at / CTX_ZEROED_UNIT];
      if (ctx_waste_mode & CTX_SCOPE && !zeroed_at)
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

static void stamp(struct ctx_chunk *chunk, uint64_t offset, uint64_t end, enum ctx_side side,
                  uint64_t time) {
  struct ctx_times *times = CTX_LIKELY(chunk->times) ? chunk->times : ctx_times_create(chunk);
  while (times && offset < end) {
    unsigned class = ctx_classes_at(chunk, offset, side) & CTX_STORE_CLASS;
    if (class)
      *ctx_time_at(times, side, class, offset) = time;
    offset += class > 1 ? 1u << (class - 1) : 1;
  }
}

void ctx_stamp(uintptr_t begin, uint64_t size, enum ctx_side side, uint64_t time) {
  for (uint64_t span; size; begin += span, size -= span) {
    span = ctx_chunk_span(begin, size);
    struct ctx_chunk *chunk = ctx_chunk_at(begin);
    if (chunk)
      stamp(chunk, ctx_chunk_offset(begin), ctx_chunk_offset(begin) + span, side, time);
  }
}
