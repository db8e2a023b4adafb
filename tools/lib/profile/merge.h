/* merge.h: sums profiles, matching their rows by path. */
#ifndef CTX_LIB_PROFILE_MERGE_H
#define CTX_LIB_PROFILE_MERGE_H

#include "common/profile/builder.h"

/* Adds `profile` to a builder that holds nothing but the profiles merged before, and keeps no
 * pointer into it. Returns null, or why the sum would mean nothing; no row is added then.
 *
 * The sum has the first profile's command and the properties that all agree on. Threads keep their
 * numbers, so thread 0 is every process's main thread. Each profile's addresses are moved past
 * those before, since another process's are other memory. Spreads are left to the caller. */
const char *ctx_builder_merge(struct ctx_builder *builder, const struct ctx_profile *profile,
                              bool first);

#endif
