/* samples.h: what the counts of a sampled run stand for.
 *
 * Many short bursts, spread evenly over the run, say how often each site ran. A few long ones hold
 * the pairs that lie far apart, but see only some phases of the program. So all that a site counted
 * in either kind is scaled by one factor, which brings its runs to what the short bursts say. */
#ifndef CTX_CORE_CONTEXTS_SAMPLES_H
#define CTX_CORE_CONTEXTS_SAMPLES_H

#include "core/contexts/tree.h"

enum ctx_stage { CTX_IN_GAP, CTX_SHORT_BURST, CTX_LONG_BURST };

extern enum ctx_stage ctx_stage;

/* Short bursts take one part in so many of the run. */
uint64_t ctx_short_ratio(void);

/* The calling thread has done this much work in the present stage. */
void ctx_samples_spend(uint64_t work);
/* A copy or a fill that is long, or is watched. A few long ones may make most of a total, so their
 * bytes are not left to chance. */
void ctx_samples_copy(uint32_t handle, uint64_t size, bool is_watched);
/* These unread bytes were taken as read, perhaps only because a gap hid who can reach them. */
void ctx_samples_taken(uint64_t bytes);

/* Call the rest with the lock held. A stage may go on as it is, with `length` still to come. */
void ctx_samples_begin(enum ctx_stage stage, uint64_t length);
/* Bytes of a burst that may have been wasted, in a pair with an access outside it. */
enum ctx_loose_end { CTX_LAST_STORE, CTX_FIRST_STORE, CTX_FIRST_LOAD, CTX_LOOSE_ENDS };
void ctx_samples_loose_end(enum ctx_loose_end kind, uint32_t handle, uint64_t bytes);
/* Before the counters of a frame that has run are set aside, and when all counts become zero. */
void ctx_samples_retire(struct ctx_frame *frame);
void ctx_samples_reset(void);

/* Before each profile, for what follows. */
void ctx_samples_add_up(void);

/* What each event stands for, at a counter or at a site. It is 1 in a run that is not sampled. */
double ctx_counter_scale(struct ctx_frame *frame, uint32_t counter);
double ctx_site_scale(uint32_t handle);

/* Visits the sites that made long copies but had none watched, whose scales thus leave those out.
 */
void ctx_samples_each_missed_copy(void (*visit)(void *data, uint32_t handle, uint64_t bytes),
                                  void *data);

CTX_INLINE uint64_t ctx_scaled(uint64_t count, double scale) {
  return scale == 1 ? count : (uint64_t)((double)count * scale + 0.5);
}

/* The chance error of a total, as its sites' estimates are added to it. */
struct ctx_error {
  double total, variance;
  double missed; /* Bytes of long copies that are in the total, and were not watched. */
};
void ctx_error_add(struct ctx_error *error, uint32_t handle, uint64_t estimate);
/* Two standard errors, as a share of the total. */
double ctx_error_margin(struct ctx_error error);
/* What such bytes stand for in the whole run. */
double ctx_samples_loose_bytes(enum ctx_loose_end kind);
/* The longest burst, as a share of the run. */
double ctx_samples_reach(void);

#endif
