#include "core/accesses/times.h"

#include "core/base/lock.h"
#include "core/base/table.h"
#include "core/shadow/regions.h"
#include "core/shadow/shadow.h"

static struct ctx_table calloc_times;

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

void ctx_note_calloc_time(uintptr_t begin) {
  ctx_lock();
  ctx_table_set(&calloc_times, begin, __ctxsan_tls.clock);
  ctx_unlock();
}

uint64_t ctx_calloc_time(uintptr_t inside) {
  struct ctx_object block;
  return ctx_regions_find(CTX_OUTER, inside, &block) ? ctx_table_get(&calloc_times, block.begin)
                                                     : 0;
}
