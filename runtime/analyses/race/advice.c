#include "ctxsan/advice.h"

static bool frees(struct ctxsan_instruction access) {
  return ctxsan_made_by(access, "free") || ctxsan_made_by(access, "delete") ||
         ctxsan_made_by(access, "_Zd") || ctxsan_made_by(access, "realloc") ||
         ctxsan_made_by(access, "munmap");
}

static bool is_of_lock(struct ctxsan_instruction access) {
  static const char parts[][16] = {
      "mutex", "pthread_cond_", "pthread_rwlock_", "pthread_spin_", "pthread_barrier", "mtx_",
      "cnd_",  "sem_",          "condition_var"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (ctxsan_made_by(access, parts[i]))
      return true;
  return false;
}

/* Each cure needs a race between accesses of the kind that it names. */
static const char *advise(const struct ctxsan_evidence *e) {
  const char *object = ctxsan_its_object(e, "this memory");
  if (!ctxsan_count(e, "races"))
    return "The optimiser may have added this load, and then its value is not used. Build with "
           "-O0 to tell.";
  if (frees(e->later) || frees(e->earlier))
    return ctxsan_say(
        e,
        "One thread frees %s while another may still use it. Join that thread first, or "
        "count references.",
        object);
  if (is_of_lock(e->later) || is_of_lock(e->earlier))
    return "One thread initialises, overwrites or destroys a lock or the like while another may "
           "use "
           "it. Initialise it before that thread starts, and destroy it after joining that thread.";
  if ((e->later.flags ^ e->earlier.flags) & CTXSAN_CONTEXT_ATOMIC)
    return ctxsan_say(
        e,
        "Only one of these accesses to %s is atomic. Make both so, or order them with a "
        "lock.",
        object);
  if ((e->later.flags | e->earlier.flags) & CTXSAN_CONTEXT_VOLATILE)
    return ctxsan_say(
        e, "volatile does not order threads. Make %s atomic, or guard it with a lock.", object);
  return ctxsan_say(e,
                    "Nothing orders these two threads' accesses to %s. Hold one lock around both, "
                    "make it atomic, or give each thread its own.",
                    object);
}

const struct ctxsan_advisor ctx_race_advisor = {
    .words = {{"races", "found", "another thread's access", "data race", "earlier in", "later in",
               "both threads in"}},
    .needs_pair = true,
    .is_bug = true,
    .advise = advise,
};
