/* replay.h: one thread's caches and branch predictor, and the cycles that their misses cost. */
#ifndef CTX_DICE_REPLAY_H
#define CTX_DICE_REPLAY_H

#include "ctxsan/dice/trace.h"
#include "model/cache.h"
#include "model/predictor.h"

enum { CTX_REPLAY_SITES = 1 << 12 };

/* The misses of some accesses. All but the first are in cycles. */
struct ctx_stalls {
  uint64_t misses;
  uint64_t all, cold, conflict;
  uint64_t scattered; /* On lines that follow no stride. */
  uint64_t distant;   /* Of loads, on lines that are not next to the last one missed. */
};

void ctx_stalls_add(struct ctx_stalls *sum, const struct ctx_stalls *more);

struct ctx_replay {
  struct ctx_machine machine;
  struct ctx_cache cache;
  struct ctx_predictor predictor;
  bool prefetches, is_streaming;
  uint64_t line;            /* The last one touched. */
  struct ctx_stalls stalls; /* Of the access at hand, if it missed. */
  struct ctx_last_miss {
    uint64_t line, step;
  } last_misses[CTX_REPLAY_SITES];
};

/* With the machine that was given when the trace was recorded. */
struct ctx_replay *ctx_replay_new(struct ctx_arena *arena, const struct ctx_trace *trace);
void ctx_replay_reset(struct ctx_replay *replay);
void ctx_replay_free(struct ctx_replay *replay);

bool ctx_replay_slowly(struct ctx_replay *replay, enum ctx_trace_kind kind, uint32_t context,
                       uint64_t address, uint32_t size);

/* Returns whether a load, a store or a prefetch stalled, and then sets `stalls`. Write-backs cost
 * nothing here, so the model takes every access for a load. */
static inline bool ctx_replay_access(struct ctx_replay *replay, enum ctx_trace_kind kind,
                                     uint32_t context, uint64_t address, uint32_t size) {
  if (!replay->prefetches && kind != CTX_TRACE_PREFETCH) {
    unsigned shift = replay->cache.line_shift;
    uint64_t line = address >> shift;
    if ((line == replay->line && (address + size - 1) >> shift == line) ||
        ctx_cache_hit(&replay->cache, address, size, false, context)) {
      replay->line = line;
      return false;
    }
  }
  return ctx_replay_slowly(replay, kind, context, address, size);
}

/* Returns whether a branch or a jump was mispredicted. */
static inline bool ctx_replay_branch(struct ctx_replay *replay, enum ctx_trace_kind kind,
                                     uint64_t branch, uint32_t outcome) {
  return kind == CTX_TRACE_BRANCH ? ctx_predict_conditional(&replay->predictor, branch, outcome)
                                  : ctx_predict_indirect(&replay->predictor, branch, outcome);
}

#endif
