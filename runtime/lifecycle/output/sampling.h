/* sampling.h: records in a profile how far its estimates can be trusted. */
#ifndef CTX_LIFECYCLE_OUTPUT_SAMPLING_H
#define CTX_LIFECYCLE_OUTPUT_SAMPLING_H

#include "common/profile/builder.h"
#include "core/contexts/samples.h"

/* `analyses` has the index in the profile of each built-in one. */
void ctx_describe_sampling(struct ctx_builder *builder, const uint32_t *analyses,
                           struct ctx_error stored, struct ctx_error loaded);

#endif
