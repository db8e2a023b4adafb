/* survey.h: one pass over a whole trace, for its chunks and the cost of each region.
 *
 * A region is an innermost loop on one call path, with what it calls outside other loops; or one
 * call of memcpy or its like. It is named by a context. */
#ifndef CTX_DICE_SURVEY_H
#define CTX_DICE_SURVEY_H

#include "common/profile/metric.h"
#include "common/report/tree.h"
#include "ctxsan/dice/replay.h"

enum { CTX_STRETCH = 1 << 17, CTX_INSTRUCTIONS_PER_CYCLE = 3 };

struct ctx_chunk {
  uint64_t accesses, misses, distinct, branches, mispredicted;
  uint32_t thread;  /* Of its last access. */
  uint32_t context; /* The one with the most accesses. */
};

struct ctx_work {
  uint64_t accesses, branches, mispredicted, instructions;
  struct ctx_stalls stalls;
};

/* The stretch of CTX_STRETCH events in which some cost was greatest. */
struct ctx_peak {
  uint64_t event; /* One that lies in it. */
  uint64_t cost, current_stretch, current_cost;
};

struct ctx_region {
  uint32_t context;
  struct ctx_work work;
  struct ctx_peak stalls, mispredictions;
};

struct ctx_survey {
  struct ctx_tree *tree;
  struct ctx_trace trace;
  struct ctx_replay *replay;
  struct ctx_chunk *chunks;
  uint32_t chunk_count, region_count;
  struct ctx_work total;
  struct ctx_work *sites;     /* By context. */
  uint32_t *region_of;        /* By context, an index of `regions`. */
  struct ctx_region *regions; /* Region 0 has what belongs to no context. */
};

/* Open `trace` first. Returns null, or what is wrong with the trace. */
const char *ctx_survey_run(struct ctx_survey *survey, struct ctx_tree *tree, uint32_t chunks);
void ctx_survey_close(struct ctx_survey *survey);

static inline double ctx_busy_cycles(const struct ctx_work *work) {
  return (double)work->instructions / CTX_INSTRUCTIONS_PER_CYCLE;
}

static inline double ctx_stall_cycles(const struct ctx_work *work) {
  return (double)work->stalls.all;
}

static inline double ctx_misprediction_cycles(const struct ctx_work *work) {
  return (double)work->mispredicted * CTX_MISPREDICTION_CYCLES;
}

static inline double ctx_cycles(const struct ctx_work *work) {
  return ctx_busy_cycles(work) + ctx_stall_cycles(work) + ctx_misprediction_cycles(work);
}

static inline double ctx_ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/* The share of a chunk's accesses that miss L1, on at least one line. */
static inline double ctx_miss_ratio(const struct ctx_chunk *chunk) {
  return ctx_share(chunk->misses, chunk->accesses);
}

static inline double ctx_misprediction_ratio(const struct ctx_chunk *chunk) {
  return ctx_share(chunk->mispredicted, chunk->branches);
}

/* Accesses for each distinct address. An estimate of those may exceed the accesses. */
static inline double ctx_reuse_potential(const struct ctx_chunk *chunk) {
  return chunk->distinct < chunk->accesses ? ctx_share(chunk->accesses, chunk->distinct) : 1;
}

#endif
