#include "ctxsan/advice.h"

#define COPIED_BYTE_NANOSECONDS 0.02
/* The most that reuse saves. A longer call was tidying the heap or growing it, which another would
 * then have to do. Only a large block goes back to the system, and has its pages faulted in again.
 */
#define REUSED_BLOCK_NANOSECONDS 20
#define REUSED_LARGE_BYTE_NANOSECONDS 0.3
/* A pool has costs of its own, and one block that is kept has none. */
#define POOLED_PART 0.6

static bool is_mostly(const struct ctxsan_evidence *e, const char *metric) {
  return 2 * ctxsan_count(e, metric) > e->waste;
}

static bool is_resized(const struct ctxsan_evidence *e) {
  return is_mostly(e, "grown") || is_mostly(e, "shrunk");
}

/* In the standard library, the user's whole call goes into resizing. */
static double copying_time(const struct ctxsan_evidence *e) {
  uint32_t user = ctxsan_facts_at(e, e->row.context).user;
  double own = ctxsan_time_share(e, e->row.context);
  if (user != e->row.context && own > 0 && is_resized(e))
    return (ctxsan_time_share(e, user) - own) * e->time / own;
  return ctxsan_nanoseconds(e, COPIED_BYTE_NANOSECONDS * (double)ctxsan_count(e, "copied"));
}

/* The freeing context may serve other blocks too, so it counts for no more than the allocation. */
static double gain(const struct ctxsan_evidence *e) {
  double freeing = e->same_site ? 0 : ctxsan_time_share(e, e->row.earlier);
  double calls = e->time + (freeing < e->time ? freeing : e->time);
  if (is_resized(e) || is_mostly(e, "untouched"))
    return calls + copying_time(e);
  double most =
      ctxsan_nanoseconds(e, REUSED_BLOCK_NANOSECONDS * (double)e->waste +
                                REUSED_LARGE_BYTE_NANOSECONDS * (double)ctxsan_count(e, "large"));
  return (is_mostly(e, "alone") ? 1 : POOLED_PART) * (calls < most ? calls : most) +
         copying_time(e);
}

/* One block serves only if no two were ever in use together, and a smaller one only if the rest
 * was never touched. Anything less than all of them is said. */
static const char *advise(const struct ctxsan_evidence *e) {
  if (is_mostly(e, "grown"))
    return "The block grows in small steps, and each step may copy all of it. Double its capacity "
           "when it is full, as push_back does unless reserve is called each time, or reserve "
           "the final size once.";
  if (is_mostly(e, "shrunk"))
    return "Each block replaces one that is a little larger. If it is a copy of the rest, as in "
           "`s = s.substr(n)`, the cost is quadratic: keep the original and an offset, or a view.";
  if (is_mostly(e, "untouched"))
    return "Most of these blocks were used only in their first eighth. Allocate the size that "
           "each needs, or keep one block and clear only the part that was used.";
  if (ctxsan_count(e, "alone") == e->waste && e->share >= CTXSAN_MOSTLY)
    return "Each of these blocks was freed before the next was allocated. Keep one buffer or "
           "container outside the loop and reuse it, or put a small one on the stack.";
  return "Blocks are allocated here again soon after others were freed, and several are in use at "
         "once. Reuse them: keep the container between uses, reserve its size, or take them "
         "from a pool.";
}

const struct ctxsan_advisor ctx_allocation_advisor = {
    .verb = "allocated",
    .words = {{"wasted", "avoidable allocations", "freed here", "allocated here", "freed in",
               "allocated in", "resized in"}},
    .needs_pair = true,
    .gain = gain,
    .advise = advise,
};
