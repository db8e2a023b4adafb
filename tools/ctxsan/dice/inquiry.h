/* inquiry.h: the study of one costly region, and the test of each cause.
 *
 * A test rewrites a window of events as a change to the program would, and replays it. It tries
 * the obvious sizes first, then others at random from the seed. Where several changes would remove
 * the same misses, the first that explains most of them names the cause. */
#ifndef CTX_DICE_INQUIRY_H
#define CTX_DICE_INQUIRY_H

#include "ctxsan/dice/dicer.h"

struct ctx_inquiry {
  struct ctx_dicer *dicer;
  uint32_t region;
  const struct ctx_work *work;
  struct ctx_trial baseline;
  uint32_t context; /* The site that loses most. */

  /* How that site moves through memory. A stride is 0 if there is none. */
  uint32_t block, object;
  uint64_t size, lowest;
  uint64_t stride;        /* Its usual step. */
  uint64_t element;       /* What divides all its steps. */
  uint64_t object_stride; /* The usual long step between any two of the region's uses of it. */
  bool takes_turns;       /* It is several accesses, each with that stride. */

  /* In a comparison: the fast run's counterpart, if it has one, and the cycles that it is ahead. */
  const struct ctx_inquiry *fast;
  double most_saved;
  const char *state;
};

/* Loads the region's window, which must then stay as it is. */
void ctx_inquiry_begin(struct ctx_inquiry *inquiry, struct ctx_dicer *dicer, uint32_t region,
                       bool branches);

struct ctx_attempt {
  struct ctx_remedy remedy;
  struct ctx_trial trial;
  double saved; /* The share of the region's lost cycles, less what others then lose. */
};

struct ctx_attempt ctx_attempt(const struct ctx_inquiry *inquiry, struct ctx_remedy remedy);

/* Tries one more, and keeps it if it is clearly better, or the first. */
void ctx_improve(const struct ctx_inquiry *inquiry, struct ctx_attempt *best,
                 struct ctx_remedy remedy);

/* Records a hypothesis, which the caller completes. The pointer is good until the next. */
struct ctx_hypothesis *ctx_judge(const struct ctx_inquiry *inquiry, enum ctx_cause cause,
                                 const struct ctx_attempt *attempt);

/* "static table", or "the data" */
const char *ctx_inquiry_object(const struct ctx_inquiry *inquiry);

/* Each raises its hypothesis if the region has the signs of it, and returns the share of the lost
 * cycles that a change was seen to save; or 0. */
double ctx_test_phases(struct ctx_inquiry *inquiry);
double ctx_test_working_set(struct ctx_inquiry *inquiry);
double ctx_test_conflict(struct ctx_inquiry *inquiry);
double ctx_test_fields(struct ctx_inquiry *inquiry);
double ctx_test_order(struct ctx_inquiry *inquiry);
double ctx_test_latency(struct ctx_inquiry *inquiry);

/* The likeliest of those first, until one explains most of the loss. */
void ctx_test_memory(struct ctx_inquiry *inquiry);
void ctx_test_branches(struct ctx_inquiry *inquiry);

static inline double ctx_explained(const struct ctx_hypothesis *hypothesis,
                                   const struct ctx_attempt *attempt) {
  return hypothesis->verdict == CTX_CONFIRMED ? attempt->saved : 0;
}

/* Whether an event is one of the region's uses of the block. */
static inline bool ctx_is_studied(const struct ctx_inquiry *inquiry, const struct ctx_event *e) {
  return e->block == inquiry->block && ctx_region_at(inquiry->dicer->window, e) == inquiry->region;
}

/* Whether most of these misses follow no stride. The replay cannot see one that takes turns. */
static inline bool ctx_is_scattered(const struct ctx_inquiry *inquiry,
                                    const struct ctx_stalls *stalls) {
  return 2 * stalls->scattered > stalls->all && !inquiry->takes_turns;
}

static inline uint64_t ctx_line_size(const struct ctx_inquiry *inquiry) {
  return ctx_trace_line_size(&inquiry->dicer->survey.trace);
}

#endif
