/* metric.h: arithmetic on the values of metrics. */
#ifndef CTX_COMMON_PROFILE_METRIC_H
#define CTX_COMMON_PROFILE_METRIC_H

#include "common/profile/profile.h"

/* Counts saturate: a wrapped count would rank the largest row last. */
static inline uint64_t ctx_add(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

static inline uint64_t ctx_distance(uint64_t a, uint64_t b) { return a < b ? b - a : a - b; }

/* For a sum or a maximum. Ratios are derived when shown, and unions need their sets. */
static inline uint64_t ctx_combine(const struct ctx_profile_metric *metric, uint64_t a,
                                   uint64_t b) {
  return metric->combine == CTXSAN_MAXIMUM ? (a > b ? a : b) : ctx_add(a, b);
}

static inline double ctx_share(uint64_t part, uint64_t whole) {
  return whole ? (double)part / (double)whole : 0;
}

#endif
