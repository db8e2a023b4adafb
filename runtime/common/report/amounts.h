/* amounts.h: how a sentence gives a count or a share. */
#ifndef CTX_COMMON_REPORT_AMOUNTS_H
#define CTX_COMMON_REPORT_AMOUNTS_H

#include "common/report/selection.h"

/* "1.5 MiB" for a metric of bytes, and otherwise "1,500,000". */
const char *ctx_amount(const struct ctx_selection *selection, uint32_t metric, uint64_t value);

/* "8 bytes dead" */
const char *ctx_waste_text(const struct ctx_selection *selection, enum ctxsan_waste kind,
                           uint64_t value);

/* "24 bytes stored" or "1,000 calls"; and a list of every metric that is not zero. */
const char *ctx_metric_text(const struct ctx_selection *selection, const uint64_t *values,
                            uint32_t metric);
const char *ctx_metrics_text(const struct ctx_selection *selection, const uint64_t *values);

/* "42%". It never rounds to 0% or 100%. */
const char *ctx_percent(struct ctx_arena *arena, double share);

/* "repeated calls" becomes "repeated call". */
const char *ctx_singular(struct ctx_arena *arena, const char *words);

static inline const char *ctx_plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
