#include "ctxsan/dice/replay.h"

#include "common/support/pages.h"

#include <string.h>

/* Real processors fetch a run of lines ahead, so each costs its bandwidth and not its latency. */
enum { STREAM_CYCLES = 24, STREAM_REACH = 2 };

static void on_miss(void *data, ctx_who who, const struct ctx_miss *misses, unsigned depth) {
  (void)who;
  struct ctx_replay *replay = data;
  uint32_t cycles = ctx_miss_cycles(&replay->machine.geometry, misses, depth);
  bool conflicts = false;
  for (unsigned level = 0; level < depth; level++)
    conflicts |= misses[level].why == CTX_MISS_CONFLICT;
  cycles = replay->is_streaming && cycles > STREAM_CYCLES ? STREAM_CYCLES : cycles;
  replay->is_streaming = true; /* The other lines of a long access are. */
  replay->stalls.misses++;
  replay->stalls.all += cycles;
  replay->stalls.cold += misses[0].why == CTX_MISS_COLD ? cycles : 0;
  replay->stalls.conflict += conflicts ? cycles : 0;
}

bool ctx_replay_slowly(struct ctx_replay *replay, enum ctx_trace_kind kind, uint32_t context,
                       uint64_t address, uint32_t size) {
  uint64_t line = address >> replay->cache.line_shift;
  uint64_t lines = ((address + size - 1) >> replay->cache.line_shift) - line + 1;
  /* A prefetch of a line that is already held does not make it the newest. */
  for (uint64_t i = 0; i < lines && i <= replay->set_mask; i++)
    replay->newest[(line + i) & replay->set_mask] =
        lines == 1 && kind != CTX_TRACE_PREFETCH ? line + 1 : 0;
  if (kind == CTX_TRACE_PREFETCH) {
    ctx_cache_prefetch(&replay->cache, address, context);
    return false;
  }
  struct ctx_last_miss *last = &replay->last_misses[context % CTX_REPLAY_SITES];
  uint64_t step = line - last->line;
  bool is_near = replay->is_streaming = step + STREAM_REACH <= 2 * STREAM_REACH;
  replay->stalls = (struct ctx_stalls){0};
  bool missed = ctx_cache_access_slowly(&replay->cache, address, size, false, context);
  if (replay->prefetches)
    ctx_cache_train(&replay->cache, context, address, context);
  if (!missed)
    return false;
  /* A stride that is no multiple of the line varies by one. */
  if (!is_near && replay->stalls.misses == 1) {
    replay->stalls.distant = kind == CTX_TRACE_LOAD ? replay->stalls.all : 0;
    replay->stalls.scattered = step - last->step + 1 > 2 ? replay->stalls.all : 0;
  }
  *last = (struct ctx_last_miss){line, step};
  return true;
}

struct ctx_replay *ctx_replay_new(struct ctx_arena *arena, const struct ctx_trace *trace) {
  struct ctx_replay *replay = ctx_pages_map(sizeof *replay); /* The machine needs the alignment. */
  if (replay) {
    replay->machine.geometry = trace->geometry;
    replay->machine.memory = (struct ctx_memory){ctx_pages_map, ctx_pages_unmap};
    replay->prefetches = trace->prefetches;
    /* Lines of one set must share an entry, and those of several may. */
    uint32_t sets = trace->geometry.levels[0].sets;
    replay->set_mask = ((sets & -sets) - 1) % CTX_REPLAY_SITES;
  }
  if (!replay || !ctx_machine_create(&replay->machine) ||
      !ctx_cache_create(&replay->cache, &replay->machine,
                        (struct ctx_cache_observer){.data = replay, .on_miss = on_miss}))
    _longjmp(arena->exhausted, 1);
  return replay;
}

void ctx_replay_reset(struct ctx_replay *replay) {
  ctx_cache_reset(&replay->cache);
  memset(&replay->predictor, 0, sizeof replay->predictor);
  memset(replay->last_misses, 0, sizeof replay->last_misses);
  memset(replay->newest, 0, sizeof replay->newest);
  memset(replay->foreseen, 0, sizeof replay->foreseen);
}

void ctx_replay_free(struct ctx_replay *replay) {
  ctx_cache_destroy(&replay->cache);
  ctx_machine_destroy(&replay->machine);
  ctx_pages_unmap(replay, sizeof *replay);
}
