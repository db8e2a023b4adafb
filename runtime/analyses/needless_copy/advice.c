#include "ctxsan/advice.h"

#include <string.h>

#define COPIED_BYTE_NANOSECONDS 0.02

static bool is_movable(const struct ctxsan_evidence *e) {
  return 2 * ctxsan_count(e, "movable") > e->waste;
}

static double lesser(double a, double b) { return a < b ? a : b; }

/* The user's call, if it is the `+` of `s = s + more`; or 0. */
static uint32_t concatenation(const struct ctxsan_evidence *e) {
  if (!is_movable(e))
    return 0;
  uint32_t user = ctxsan_facts_at(e, e->blamed).user, callee = e->blamed;
  while (callee != user && ctxsan_facts_at(e, callee).caller != user)
    callee = ctxsan_facts_at(e, callee).caller;
  return strstr(ctxsan_function_name(e, callee), "std::operator+") ? user : 0;
}

/* The destructor's context may be a call's too, so it counts for no more than the copy.
 *
 * After a move the original lives on in the copy's place, and pays what that paid for new memory.
 * What goes is a short life, whose beginning costs about as much as its end. */
static double gain(const struct ctxsan_evidence *e) {
  double freeing = e->same_site ? 0 : lesser(ctxsan_time_share(e, e->row.earlier), e->time);
  double copying = e->time;
  double own = ctxsan_time_share(e, e->blamed);
  uint32_t plus = concatenation(e);
  if (plus && own > 0) /* The copy has no room for more, and so is copied again. */
    copying *= ctxsan_time_share(e, plus) / own;
  else if (is_movable(e) && freeing > 0)
    copying = lesser(copying,
                     freeing + ctxsan_nanoseconds(e, COPIED_BYTE_NANOSECONDS * (double)e->waste));
  return (copying + freeing) * (e->share < CTXSAN_MOSTLY ? e->share : 1);
}

/* One inside the function that takes the copy by value, or 0. */
static uint32_t receiver(const struct ctxsan_evidence *e) {
  return is_movable(e) ? 0 : ctxsan_receiver(e);
}

static uint64_t common_fix(const struct ctxsan_evidence *e) {
  uint32_t inside = receiver(e);
  return inside ? ctxsan_facts_at(e, inside).function : 0;
}

/* Only the heap is judged. So a reference must be const, which has the compiler refuse a change to
 * the object itself; and advice to move says what it rests on. */
static const char *remedy(const struct ctxsan_evidence *e) {
  if (concatenation(e))
    return "`+` copies the whole string, and the original is not read again. Append to the "
           "original with `+=`, or give it to `+` with std::move.";
  if (is_movable(e))
    return "No element of the original was read between this copy and its end. Unless its size is "
           "still needed, move it instead: use std::move, or hand the block over.";
  uint32_t inside = receiver(e);
  return ctxsan_say(e,
                    "No element of this copy was changed%s a const reference or pointer instead, "
                    "as the parameter%s%s.",
                    ctxsan_count(e, "unchecked")
                        ? ". If the original stays the same for as long, take"
                        : ", and the original stayed the same. Take",
                    inside ? " of " : ", loop variable or variable",
                    inside ? ctxsan_function_name(e, inside) : "");
}

static const char *advise(const struct ctxsan_evidence *e) {
  return e->site.is_all_wasted ? remedy(e) : ctxsan_with_needed_part(e, remedy(e), "was needed");
}

const struct ctxsan_advisor ctx_needless_copy_advisor = {
    .verb = "copied",
    .words = {{"wasted", "needless", "freed here", "copied here", "freed in", "copied in",
               "copied and freed in"}},
    .needs_pair = true,
    .gain = gain,
    .common_fix = common_fix,
    .advise = advise,
};
