#include "ctxsan/advice.h"

/* For a line from L2. */
#define MISS_CYCLES 10

/* Even hot code leaves the ends of its lines unused. */
#define MUCH_UNUSED 0.5

enum { LINE = 64 };

/* A line's first miss, which has no evictor, cannot be avoided. */
static double gain(const struct ctxsan_evidence *e) {
  return e->row.earlier ? ctxsan_stall(e, "i1_misses", MISS_CYCLES) : 0;
}

/* Code is laid out by the functions that remain after inlining. */
static uint32_t compiled(const struct ctxsan_evidence *e, uint32_t context) {
  while (ctxsan_facts_at(e, context).flags & CTXSAN_CONTEXT_INLINED)
    context = ctxsan_facts_at(e, context).caller;
  return context;
}

/* Only the code of an uninstrumented callee is fetched at a call. */
static bool is_library(const struct ctxsan_evidence *e, uint32_t context) {
  return *ctxsan_facts_at(e, context).note;
}

static const char *name_of(const struct ctxsan_evidence *e, uint32_t context) {
  return is_library(e, context)
             ? ctxsan_say(e, "%s (called at %s)", ctxsan_facts_at(e, context).note,
                          ctxsan_user_line(e, context))
             : ctxsan_function_name(e, compiled(e, context));
}

static const char *advise_on_eviction(const struct ctxsan_evidence *e) {
  uint32_t own = e->row.context, other = e->row.earlier;
  const char *name = name_of(e, own), *evictor = name_of(e, other);
  bool has_library = is_library(e, own) || is_library(e, other);
  bool is_itself = has_library ? own == other
                               : ctxsan_facts_at(e, compiled(e, own)).function ==
                                     ctxsan_facts_at(e, compiled(e, other)).function;
  const char *fact = is_itself ? ctxsan_say(e, "%s evicts its own code", name)
                               : ctxsan_say(e, "%s evicts the code of %s", evictor, name);
  if (has_library)
    return ctxsan_say(e, "%s. Make that call less often, or make many of them in a batch.", fact);
  if (2 * ctxsan_count(e, "i1_conflict") > e->waste)
    return ctxsan_say(e, "%s, though the cache has room: their lines fall in one set. %s", fact,
                      is_itself ? "Gather its hot blocks, with profile-guided optimisation."
                                : "Put the functions that run together side by side, with "
                                  "__attribute__((hot)) or a linker's ordering file, and drop any "
                                  "large alignment.");
  return ctxsan_say(e,
                    "%s, since more code runs between its uses than the cache holds. Inline and "
                    "unroll less, or give each stage a batch of work before the next one runs.",
                    fact);
}

static const char *advise(const struct ctxsan_evidence *e) {
  if (!e->row.earlier)
    return NULL;
  double unused = (double)ctxsan_count(e, "i1_unused_bytes") / LINE / (double)e->waste;
  if (unused < MUCH_UNUSED)
    return advise_on_eviction(e);
  return ctxsan_say(
      e,
      "%s %.0f%% of each line that is fetched at %s is cold code or padding: mark "
      "the rare paths near it with __builtin_expect, or move them into cold functions.",
      advise_on_eviction(e), 100 * unused, ctxsan_user_line(e, e->row.context));
}

const struct ctxsan_advisor ctx_icache_advisor = {
    .words = {{"i1_misses", "instruction misses", "evicted it", "misses", "evicted by",
               "fetched in", "fetched and evicted in"}},
    .is_symptom = true,
    .is_by_function = true,
    .gain = gain,
    .advise = advise,
};
