/* outcomes.h: what came of an access, as it is written in the key of a count. */
#ifndef CTX_ANALYSES_WASTE_OUTCOMES_H
#define CTX_ANALYSES_WASTE_OUTCOMES_H

#include "core/contexts/counts.h"
#include "core/shadow/access.h"

/* A store's three combine, so that one entry counts all that came of it. */
enum ctx_outcome {
  CTX_REDUNDANT = 0, /* The commonest, whose key is the quickest to make. */
  CTX_DEAD = 1,
  CTX_SILENT = 2,
  CTX_NEARLY_SILENT = 4,
  CTX_NEARLY_REDUNDANT = 7,
  CTX_UNREAD,
  CTX_STORED, /* The bytes of sites whose size is not in their description. */
  CTX_LOADED,
};
_Static_assert((int)CTX_LOADED < CTX_UNKNOWN_CALL, "the last outcomes are the core's");

/* What counts all the bytes of an access that had this outcome. */
CTX_INLINE unsigned ctx_bytes_outcome(unsigned outcome) {
  return outcome == CTX_REDUNDANT || outcome == CTX_NEARLY_REDUNDANT ? CTX_LOADED : CTX_STORED;
}

CTX_INLINE uint64_t ctx_bytes_key(uint32_t handle, enum ctx_side side) {
  return ctx_count_key(handle, 0, side == CTX_LOADS ? CTX_LOADED : CTX_STORED);
}

#endif
