/* replay.h: one thread's caches and branch predictor, and the cycles that their misses cost.
 *
 * Misses never overlap, so a saving is an upper estimate. But a miss next to the last one pays at
 * most STREAM_CYCLES, since a processor would have prefetched it. */
#ifndef CTX_DICE_REPLAY_H
#define CTX_DICE_REPLAY_H

#include "common/model/cache.h"
#include "common/model/predictor.h"
#include "ctxsan/dice/trace.h"

enum { CTX_REPLAY_SITES = 1 << 12 };

/* The misses of some accesses. All but the first are in cycles. */
struct ctx_stalls {
  uint64_t misses;
  uint64_t all, cold, conflict;
  uint64_t scattered; /* On lines that follow no stride. */
  uint64_t distant;   /* Of loads, on lines that are not next to the last one missed. */
};

static inline void ctx_stalls_add(struct ctx_stalls *sum, const struct ctx_stalls *more) {
  sum->misses += more->misses;
  sum->all += more->all;
  sum->cold += more->cold;
  sum->conflict += more->conflict;
  sum->scattered += more->scattered;
  sum->distant += more->distant;
}

struct ctx_replay {
  struct ctx_machine machine;
  struct ctx_cache cache;
  struct ctx_predictor predictor;
  bool prefetches, is_streaming;
  uint64_t set_mask;
  uint64_t newest[CTX_REPLAY_SITES];   /* For each set of L1: its last line, plus one; or 0. */
  uint64_t foreseen[CTX_REPLAY_SITES]; /* Hashes of a branch, its history and its right guess. */
  struct ctx_stalls stalls;            /* Of the access at hand, if it missed. */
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
 * nothing here, so the model takes every access for a load. It is not told of one that is to the
 * newest line of its set, which changes no miss, and only blurs conflict with capacity a little. */
static inline bool ctx_replay_access(struct ctx_replay *replay, enum ctx_trace_kind kind,
                                     uint32_t context, uint64_t address, uint32_t size) {
  unsigned shift = replay->cache.line_shift;
  uint64_t line = address >> shift, *newest = &replay->newest[line & replay->set_mask];
  if (!replay->prefetches && kind != CTX_TRACE_PREFETCH && (address + size - 1) >> shift == line) {
    if (*newest == line + 1)
      return false;
    if (ctx_cache_hit(&replay->cache, address, size, false, context)) {
      *newest = line + 1;
      return false;
    }
  }
  return ctx_replay_slowly(replay, kind, context, address, size);
}

/* Returns whether a branch or a jump was mispredicted. What the predictor got right after exactly
 * this history, it is taken to get right again. */
static inline bool ctx_replay_branch(struct ctx_replay *replay, enum ctx_trace_kind kind,
                                     uint64_t branch, uint32_t outcome) {
  struct ctx_predictor *predictor = &replay->predictor;
  if (kind != CTX_TRACE_BRANCH)
    return ctx_predict_indirect(predictor, branch, outcome);
  uint64_t hash = ctx_hash(ctx_hash(predictor->history, 0), branch << 1);
  uint64_t *foreseen = &replay->foreseen[hash >> 32 & (CTX_REPLAY_SITES - 1)];
  if (*foreseen == hash + outcome) {
    predictor->history = predictor->history << 1 | (outcome != 0);
    return false;
  }
  bool is_wrong = ctx_predict_conditional(predictor, branch, outcome);
  *foreseen = is_wrong ? 0 : hash + outcome;
  return is_wrong;
}

#endif
