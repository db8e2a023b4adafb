#include "core/objects/shared.h"

#include "core/accesses/unread.h"
#include "core/objects/regions.h"

bool ctx_has_shared;

void ctx_shared_add(uintptr_t begin, uint64_t size) {
  ctx_regions_share(begin, begin + size);
  ctx_has_shared = true;
}

bool ctx_shared_remove(uintptr_t begin, uint64_t size) {
  struct ctx_object found;
  if (!ctx_has_shared || !ctx_regions_next(CTX_SHARED, begin, &found) ||
      found.begin >= begin + size)
    return false;
  ctx_regions_remove(CTX_SHARED, begin, begin + size);
  return true;
}

/* This leaves no card of theirs dirty, so there is nothing to do until some card is marked again.
 */
void ctx_shared_take_all(void) {
  static uint64_t marks_seen;
  uint64_t marks = CTX_LOAD(ctx_card_marks);
  if (marks == CTX_LOAD(marks_seen))
    return;
  struct ctx_object found = {0};
  while (ctx_regions_next(CTX_SHARED, found.end, &found))
    ctx_unread_clear(found.begin, ctx_round_up(found.end - found.begin, CTX_CARD));
  CTX_STORE(marks_seen, marks);
}
