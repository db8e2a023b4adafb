#include "analyses/waste/silent_values.h"

#include "analyses/built_in.h"
#include "core/clients/tallies.h"

uint64_t *ctx_silent_stretches(uint32_t handle) {
  struct ctx_tally *tally = ctx_tally_of(CTX_ANALYSIS_silent_store, handle, 0);
  return tally ? &tally->stretches : NULL;
}

void ctx_tally_silent(uint32_t handle, uint64_t bits, unsigned size, uint64_t weight) {
  struct ctx_tally *tally = ctx_tally_of(CTX_ANALYSIS_silent_store, handle, 0);
  if (!tally)
    return;
  if (!tally->size) {
    struct ctxsan_site_info site = ctxsan_site_of(handle);
    bool has_lanes = site.lane != CTXSAN_LANE_BYTES && site.lane_size <= sizeof bits;
    tally->lane = has_lanes ? site.lane : CTXSAN_LANE_BYTES;
    tally->size = has_lanes ? site.lane_size : sizeof bits;
  }
  for (unsigned at = 0; at < size && at < sizeof bits; at += tally->size)
    ctx_tally_add(tally, bits >> 8 * at & ctx_low_bits(8 * ctx_min(tally->size, size - at)),
                  weight);
}

void ctx_sample_silent(uint32_t handle, uint64_t bits, unsigned size) {
  uint64_t *stretches = ctx_silent_stretches(handle);
  uint64_t weight = stretches ? ctxsan_sample_weight((*stretches)++) : 0;
  if (weight)
    ctx_tally_silent(handle, bits, size, weight);
}
