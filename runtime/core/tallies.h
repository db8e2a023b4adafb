/* tallies.h: the commonest values of a context, from samples. A thread's record keeps them for all
 * the threads that use it. */
#ifndef CTX_CORE_TALLIES_H
#define CTX_CORE_TALLIES_H

#include "core/base/common.h"
#include "ctxsan/client.h"

struct ctx_paths;

void ctx_tally_operands(unsigned analysis, const struct ctxsan_operation *operation,
                        uint64_t weight);

/* For silent bytes that no one entry of the counts stands for: how many such stretches this site
 * has had, which the caller advances and samples by. Null if there is no memory. */
uint64_t *ctx_silent_stretches(uint32_t handle);

/* Tallies each lane in up to 8 bytes that were stored silently. */
void ctx_tally_silent(uint32_t handle, uint64_t bits, unsigned size, uint64_t weight);

/* Both together, for one piece. */
void ctx_sample_silent(uint32_t handle, uint64_t bits, unsigned size);

/* Call these with the lock held. */
void ctx_tallies_collect(struct ctx_paths *paths, uint64_t analyses);
void ctx_tallies_reset(void);

#endif
