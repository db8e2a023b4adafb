/* unions.h: the number of addresses in a union of a profile's sets. */
#ifndef CTX_REPORT_UNIONS_H
#define CTX_REPORT_UNIONS_H

#include "profile/profile.h"
#include "support/arena.h"

struct ctx_union {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct ctx_profile_range *ranges;
  size_t count, compacted;
};

void ctx_union_add(struct ctx_union *sets, uint64_t set);

/* Returns the size, and leaves the union empty. */
uint64_t ctx_union_take(struct ctx_union *sets);

#endif
