/* origins.h: what names an object that has no name: its type, and the code that asked for it. */
#ifndef CTX_COMMON_REPORT_ORIGINS_H
#define CTX_COMMON_REPORT_ORIGINS_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

struct ctx_origin {
  uint32_t type; /* A string: the struct of which most fields were accessed in it. Or 0. */
  uint32_t site; /* The user's innermost frame that is no wrapper of an allocator. Or 0. */
};

/* One for each object. `sites` has the user's innermost frame for each context. */
struct ctx_origin *ctx_origins_of(struct ctx_arena *arena, const struct ctx_profile *profile,
                                  const uint32_t *sites);

#endif
