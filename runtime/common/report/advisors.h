/* advisors.h: finds the advisor of each analysis in a profile.
 *
 * The built-in ones are linked in. An outside client's library is at hand only in the profiled
 * process, so that records what its advisor says of each row, and every view reads that record. */
#ifndef CTX_REPORT_ADVISORS_H
#define CTX_REPORT_ADVISORS_H

#include "common/profile/builder.h"
#include "ctxsan/advice.h"

/* For an analysis that has none. */
extern const struct ctxsan_advisor ctx_plain_advisor;

const struct ctxsan_advisor *ctx_advisor_for(struct ctx_arena *arena,
                                             const struct ctx_profile *profile,
                                             const struct ctx_profile_analysis *analysis);

/* Call it when the profile has all else. */
void ctx_record_advice(struct ctx_builder *builder, uint32_t analysis,
                       const struct ctxsan_advisor *advisor);

#endif
