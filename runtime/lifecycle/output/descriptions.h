/* descriptions.h: what a profile says of the analyses that the core itself counts for. */
#ifndef CTX_LIFECYCLE_OUTPUT_DESCRIPTIONS_H
#define CTX_LIFECYCLE_OUTPUT_DESCRIPTIONS_H

#include "common/profile/builder.h"
#include "lifecycle/options/registry.h"

/* The metrics of each default analysis, the last being `unread` or `approx`. */
enum { CTX_METRIC_ALL, CTX_METRIC_WASTED, CTX_METRIC_OTHER };

/* Adds those that run, and gives each one's index in the profile. */
void ctx_describe_built_ins(struct ctx_builder *builder, uint32_t indexes[CTX_BUILT_IN_COUNT]);

#endif
