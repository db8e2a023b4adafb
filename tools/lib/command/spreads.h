/* spreads.h: keeps the least and the greatest cost in any one process, as profiles are summed. */
#ifndef CTX_LIB_COMMAND_SPREADS_H
#define CTX_LIB_COMMAND_SPREADS_H

#include "common/profile/builder.h"

/* Starts zeroed. */
struct ctx_spreads {
  struct ctx_spread_list *lists; /* For each analysis of the sum. */
  uint32_t count;
};

/* Call it for each profile, just after ctx_builder_merge. */
void ctx_spreads_add(struct ctx_spreads *spreads, struct ctx_builder *sum,
                     struct ctx_arena *scratch, const struct ctx_profile *profile);

/* Leaves them in the sum. */
void ctx_spreads_finish(struct ctx_spreads *spreads, struct ctx_builder *sum);

#endif
