/* history.c: answers a client's questions about past accesses, from the core's shadow alone. So
 * the memory that it asks about need not be there any more. */
#include "core/base/watch.h"
#include "core/objects/escape.h"
#include "core/shadow/patterns.h"
#include "ctxsan/client.h"

#include <string.h>

bool ctxsan_has_history(uintptr_t address) {
  return ctx_watch.history && ctx_watch.values && ctx_chunk_at(address) &&
         !ctx_is_lent((const void *)address);
}

static unsigned class_at(const struct ctx_chunk *chunk, uint64_t offset, enum ctx_side side) {
  return chunk->state[offset] >> (side == CTX_LOADS ? CTX_LOAD_SHIFT : 0) & CTX_STORE_CLASS;
}

/* Whether 64 bytes were all last accessed by one context, 8 at a time, as in any bulk copy. */
static bool is_uniform(struct ctx_chunk *chunk, uint64_t offset, enum ctx_side side,
                       uint32_t handle) {
  const uint32_t *handles = ctx_handle_at(chunk, side, ctx_class_of(8), offset);
  uint64_t differs = 0;
  for (uint64_t i = 0; i < CTX_LINE / 8; i++)
    differs |= (ctx_classes_at(chunk, offset + 8 * i, side) ^ ctx_repeat(ctx_class_of(8), 8)) |
               (handles[i] ^ handle);
  return !differs;
}

struct ctxsan_stretch ctxsan_last_access(uintptr_t address, uint64_t size, bool is_store) {
  enum ctx_side side = is_store ? CTX_STORES : CTX_LOADS;
  struct ctx_chunk *chunk = ctx_watch.history ? ctx_chunk_at(address) : NULL;
  uint64_t begin = ctx_chunk_offset(address), end = begin + ctx_chunk_span(address, size);
  uint64_t at = chunk ? begin : end;
  uint32_t found = 0;
  while (at < end) {
    if (found && at % 8 == 0 && at + CTX_LINE <= end && is_uniform(chunk, at, side, found)) {
      at += CTX_LINE;
      continue;
    }
    unsigned class = class_at(chunk, at, side);
    uint32_t handle = class ? ctx_handle_of(chunk, side, class, at) : 0;
    if (handle && found && handle != found)
      break;
    found = handle ? handle : found;
    bool is_one_unit = at % 8 == 0 && (!class || class == ctx_class_of(8)) &&
                       ctx_classes_at(chunk, at, side) == ctx_repeat(class, 8) &&
                       (!class || handle == *ctx_handle_at(chunk, side, class, at));
    at += is_one_unit ? 8 : 1;
  }
  return (struct ctxsan_stretch){ctx_min(at, end) - begin, found};
}

/* Only a store opens a card, so the loads of calloc's zeros may lie in clean ones. */
static bool may_be_used(const struct ctx_chunk *chunk, uint64_t offset) {
  return chunk->cards[offset / CTX_CARD] != CTX_CLEAN || chunk->zeroed[offset / CTX_ZEROED_UNIT];
}

uint64_t ctxsan_used_size(uintptr_t address, uint64_t size) {
  uintptr_t end = address + size;
  while (end > address) {
    const struct ctx_chunk *chunk = ctx_chunk_at(end - 1);
    uintptr_t begin = ctx_max(ctx_round_down(end - 1, chunk ? CTX_CARD : CTX_CHUNK), address);
    bool is_edge = begin < address + CTX_ZEROED_UNIT || end + CTX_ZEROED_UNIT > address + size;
    while (chunk && end > begin && (is_edge || may_be_used(chunk, ctx_chunk_offset(begin)))) {
      unsigned step = end - begin >= 8 ? 8 : 1;
      const uint8_t *states = &chunk->state[ctx_chunk_offset(end - step)];
      uint64_t used = (step == 8 ? ctx_read(states, 8) : *states) &
                      ctx_repeat(CTX_JUST_STORED | CTX_LOAD_CLASS, 8);
      end -= step;
      if (used)
        return end - address + (63 - __builtin_clzll(used)) / 8 + 1;
    }
    end = begin;
  }
  return 0;
}

bool ctxsan_still_holds(uintptr_t address, const void *bytes, uint64_t size) {
  const uint64_t ones = ctx_repeat(1, 8);
  for (uint64_t done = 0, span; done < size; done += span) {
    span = ctx_chunk_span(address + done, size - done);
    const struct ctx_chunk *chunk = ctx_chunk_at(address + done);
    uint64_t offset = ctx_chunk_offset(address + done), doubtful = 0;
    if (!chunk || memcmp(&chunk->value[offset], (const char *)bytes + done, span) != 0)
      return false;
    for (uint64_t at = 0; at < span; at += 8) {
      uint64_t states = ctx_read(&chunk->state[offset + at], 8);
      /* The subtraction leaves the top bit set in a byte that was never loaded. */
      uint64_t unloaded = (states & ones * CTX_LOAD_CLASS) - ones;
      doubtful |=
          (states | unloaded) & ones * CTX_IS_UNREAD & ctx_low_bits(8 * ctx_min(span - at, 8));
    }
    if (doubtful)
      return false;
  }
  return true;
}
