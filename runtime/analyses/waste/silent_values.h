/* silent_values.h: samples the values that are stored silently. */
#ifndef CTX_ANALYSES_WASTE_SILENT_VALUES_H
#define CTX_ANALYSES_WASTE_SILENT_VALUES_H

#include "core/base/common.h"

/* For silent bytes that no one entry of the counts stands for: how many such stretches this site
 * has had, which the caller advances and samples by. Null if there is no memory. */
uint64_t *ctx_silent_stretches(uint32_t handle);

/* Tallies each lane in up to 8 bytes that were stored silently. */
void ctx_tally_silent(uint32_t handle, uint64_t bits, unsigned size, uint64_t weight);

/* Both together, for one piece. */
void ctx_sample_silent(uint32_t handle, uint64_t bits, unsigned size);

#endif
