/* redundant_load_advice.c: why a load repeats, and what its cure is worth.
 *
 * Reading a table or an array again is normal, and has no fix. Hoisting a load seldom pays
 * unless the loop then vectorises, so its gain follows the compiler's remark. A string that is
 * scanned again is often quadratic. */
#include "analyses/waste/access_advice.h"

#include <string.h>

/* The parts of a load's own time that a fix saves. A load that hits the cache is nearly free. */
#define DISTANT_FACTOR 0.005
#define HOISTED_FACTOR 0.1
#define REORDERED_FACTOR 0.5
#define INLINED_FACTOR 6.0 /* The call that the loads serve goes with them. */
#define APPROXIMATE_FACTOR 0.1

/* The parts of its loop's time. */
#define VECTORIZED_PART 0.15 /* Where it would, and is long enough, scalar-loop says so. */
#define INLINED_PART 0.6
#define SEARCH_PART 0.75

#define MUCH_OF_LOOP 0.5
#define MOST_OF_RUN 0.5

/* Lookups in one table also repeat each other, but by chance, and with many partners. */
#define USUAL_PARTNER 0.5

enum cause {
  DISTANT, /* Reading a table or an array again is normal. */
  RESCANNED_STRING,
  PASSED_BY_VALUE,
  SPLIT_AGAIN, /* By a lazy iterator, which keeps none of its pieces. */
  REPEATED_SEARCH,
  INVARIANT,
  LOADED_TWICE,
  REREAD_BY_NEST, /* The loop directly around its own goes over the same data. */
  REREAD_BY_CALLER,
};

static struct ctxsan_context_facts loop_of(const struct ctxsan_evidence *e) {
  return ctxsan_facts_at(e, e->loop);
}

static bool scans_string(struct ctxsan_instruction a) {
  return ctxsan_made_by(a, "strlen") || ctxsan_made_by(a, "strnlen") ||
         ctxsan_made_by(a, "wcslen") || ctxsan_made_by(a, "strcat") || ctxsan_made_by(a, "strncat");
}

/* A short one, such as a hash table's along a chain, is as good as any, unless it is most of the
 * run or of the loop that repeats it. */
static bool is_long_search(const struct ctxsan_evidence *e) {
  if (!(loop_of(e).flags & CTXSAN_CONTEXT_SEARCH) || e->carrier == CTXSAN_CARRIER_INNER ||
      e->share < CTXSAN_MOSTLY)
    return false;
  double share = ctxsan_loop_share(e, e->loop);
  return loop_of(e).is_long_search || share >= MOST_OF_RUN ||
         (e->carrier == CTXSAN_CARRIER_OUTER && share > 0 &&
          share >= MUCH_OF_LOOP * ctxsan_loop_share(e, e->row.scope));
}

static bool splits_again(const struct ctxsan_evidence *e) {
  uint32_t user = ctxsan_facts_at(e, e->blamed).user;
  if (!ctx_is_curable(e) || user != ctxsan_facts_at(e, e->row.earlier).user ||
      ctxsan_loop_share(e, e->loop) < CTXSAN_LEAST_GAIN)
    return false;
  for (uint32_t at = e->blamed; at != user; at = ctxsan_facts_at(e, at).caller) {
    const char *name = ctxsan_function_name(e, at);
    if (strstr(name, "SplitInternal") || strstr(name, "SplitAscii") || strstr(name, "split_view"))
      return true;
  }
  return false;
}

static enum cause cause_of(const struct ctxsan_evidence *e) {
  if (e->same_site && scans_string(e->later))
    return RESCANNED_STRING;
  if (e->later.flags & CTXSAN_CONTEXT_BY_VALUE)
    return PASSED_BY_VALUE;
  if (splits_again(e))
    return SPLIT_AGAIN;
  if (is_long_search(e))
    return REPEATED_SEARCH;
  if (*e->later.callee || e->later.flags & CTXSAN_CONTEXT_READ_ONLY || !e->same_loop)
    return DISTANT;
  if (!e->same_site)
    return e->same_frame && e->carrier != CTXSAN_CARRIER_OUTER && e->pair_share >= USUAL_PARTNER
               ? LOADED_TWICE
               : DISTANT;
  if (e->later.flags & CTXSAN_CONTEXT_INVARIANT)
    return e->carrier == CTXSAN_CARRIER_OUTER ? DISTANT : INVARIANT;
  if (e->carrier != CTXSAN_CARRIER_OUTER || e->outer_share < CTXSAN_MOSTLY ||
      !(loop_of(e).flags & CTXSAN_CONTEXT_SWEEP))
    return DISTANT;
  return loop_of(e).loop == e->row.scope &&
                 loop_of(e).function == ctxsan_facts_at(e, e->row.scope).function
             ? REREAD_BY_NEST
             : REREAD_BY_CALLER;
}

/* Whether the compiler's remark names what a load in the loop causes. */
static bool may_vectorize(const struct ctxsan_evidence *e) {
  static const char *const cured[] = {"number of loop iterations", "array bounds",
                                      "memory operations", "uncountable"};
  for (size_t i = 0; i < sizeof cured / sizeof *cured; i++)
    if (strstr(loop_of(e).note, cured[i]))
      return !(loop_of(e).flags & CTXSAN_CONTEXT_VECTORIZED);
  return false;
}

static bool is_kept_by_call(const struct ctxsan_evidence *e) {
  return e->loop_call.context && strstr(loop_of(e).note, "call instruction");
}

/* Hoisting a load gains nearly nothing, unless the loop then vectorises or loses a call. A loop
 * that calls, or that leaves on what it finds, stays scalar whatever the remark begins with. */
static double hoisting_gain(const struct ctxsan_evidence *e) {
  if (is_kept_by_call(e) && e->loop_call.is_indirect) {
    double most = INLINED_PART * e->loop_time;
    return INLINED_FACTOR * e->time < most ? INLINED_FACTOR * e->time : most;
  }
  bool unblocks = may_vectorize(e) && !e->loop_call.context &&
                  !(loop_of(e).flags & CTXSAN_CONTEXT_SEARCH) &&
                  !strstr(loop_of(e).note, "call instruction");
  return unblocks && e->loop_time > 0 ? VECTORIZED_PART * e->loop_time : HOISTED_FACTOR * e->time;
}

/* Reading data again is worth a look only where that is most of what the program does. */
static bool is_most_of_run(const struct ctxsan_evidence *e) {
  return e->in_loop && !*e->later.callee && ctx_is_curable(e) && e->kind != CTXSAN_WASTE_WEAK &&
         !(e->later.flags & CTXSAN_CONTEXT_READ_ONLY) &&
         ctxsan_loop_share(e, e->loop) >= MOST_OF_RUN;
}

static double gain_of_cure(const struct ctxsan_evidence *e) {
  switch (cause_of(e)) {
  case RESCANNED_STRING:
  case PASSED_BY_VALUE:
    return e->time;
  case SPLIT_AGAIN:
    return SEARCH_PART * e->loop_time;
  case REPEATED_SEARCH:
    return e->later.flags & CTXSAN_CONTEXT_INVARIANT ? HOISTED_FACTOR * e->time
                                                     : SEARCH_PART * e->loop_time;
  case INVARIANT:
    return hoisting_gain(e);
  case LOADED_TWICE:
    return HOISTED_FACTOR * e->time;
  case REREAD_BY_NEST:
  case REREAD_BY_CALLER:
    return (loop_of(e).flags & CTXSAN_CONTEXT_VECTORIZED ? HOISTED_FACTOR : REORDERED_FACTOR) *
           e->time;
  default:
    return DISTANT_FACTOR * e->time;
  }
}

static double gain(const struct ctxsan_evidence *e) {
  return gain_of_cure(e) * ctx_discount(e) *
         (e->kind == CTXSAN_WASTE_WEAK ? APPROXIMATE_FACTOR : 1);
}

/* Inlining needs a callee whose source is the user's: libm's exp, say, has none. */
static const char *hoisting_outlook(const struct ctxsan_evidence *e) {
  if (is_kept_by_call(e))
    return e->loop_call.is_indirect ? "The loop also calls through a pointer: choose the callee "
                                      "first, so that it can be "
                                      "inlined."
                                    : ctxsan_say(e, "If %s is short, expect more from inlining it.",
                                                 ctxsan_function_name(e, e->loop_call.context));
  if (may_vectorize(e))
    return "That may let the loop vectorise.";
  return *loop_of(e).note || loop_of(e).flags & CTXSAN_CONTEXT_VECTORIZED
             ? "Expect little: it will not change whether the loop vectorises."
             : "That pays most if the loop then vectorises.";
}

/* Needs an address that the loop does not change, and a value that seldom does, for any caller. */
static const char *advise_hoisting(const struct ctxsan_evidence *e) {
  const char *object = ctxsan_its_object(e, "this value"), *place = ctxsan_user_line(e, e->loop);
  if (ctxsan_facts_at(e, e->blamed).is_in_library)
    return ctxsan_say(
        e,
        "A store or a call in the loop at %s might change a library object, so each "
        "iteration reloads its fields. If the loop leaves it alone, take its size or "
        "its data pointer first. If the loop fills or drains it, send less through it.",
        place);
  if (e->site.least_share < CTXSAN_MOSTLY) {
    uint32_t call = ctxsan_facts_at(e, ctxsan_facts_at(e, e->site.least_wasteful).user).caller;
    return ctxsan_say(e,
                      "The loop at %s reloads %s. It seldom changes on this path, but it does on "
                      "another%s, so that one needs the load.",
                      place, object,
                      call ? ctxsan_say(e, ", from %s", ctxsan_user_line(e, call)) : "");
  }
  if (e->site.flags & CTXSAN_CONTEXT_UPDATE)
    return ctxsan_say(e,
                      "The loop at %s reloads %s, and stores to it too. If nothing else there uses "
                      "it, work on a local variable and store that back afterwards. %s",
                      place, object, hoisting_outlook(e));
  return ctxsan_say(
      e,
      "Each iteration of the loop at %s reloads %s. If nothing can change it meanwhile, "
      "load it into a local variable before the loop.%s %s",
      place, object, ctx_or_restrict(e, e->later), hoisting_outlook(e));
}

/* Needs one other load of the same loop as the usual partner. */
static const char *advise_loaded_twice(const struct ctxsan_evidence *e) {
  const char *object = ctxsan_its_object(e, "this value");
  if (e->carrier == CTXSAN_CARRIER_INNER)
    return ctxsan_say(
        e,
        "An earlier iteration has loaded %s. If it is always the one before, carry the "
        "value over in a local variable.",
        object);
  return ctxsan_say(e,
                    "The loop has loaded %s already. Where the address is the same and nothing "
                    "between can change it, keep it in a local variable.%s",
                    object, ctx_or_restrict(e, e->later));
}

/* The counts do not say why it happens, so this names no fix. */
static const char *advise_distant(const struct ctxsan_evidence *e) {
  if (!is_most_of_run(e) || *ctxsan_run_property(e, "scope"))
    return NULL;
  return "This loop is most of the run, and reads data that was read before, which may be all it "
         "can do. Build with -fsanitize-ctx-analyses=scope to see which loop repeats the reading.";
}

/* Needs values that the loop does not update itself, as it does a sum's. */
static const char *advise_approximate(const struct ctxsan_evidence *e) {
  if (!ctx_is_curable(e) || e->site.flags & CTXSAN_CONTEXT_UPDATE ||
      !(e->later.flags & CTXSAN_CONTEXT_COMPUTED))
    return NULL;
  return "These values barely change between loads, but small changes can add up. If that "
         "precision is enough, reuse what was computed from them until they have moved too far.";
}

/* cause_of has the evidence for each cure. */
static const char *advise(const struct ctxsan_evidence *e) {
  enum cause cause = cause_of(e);
  if (cause == DISTANT)
    return advise_distant(e);
  if (e->kind == CTXSAN_WASTE_WEAK)
    return advise_approximate(e);
  if (!ctx_is_curable(e))
    return ctx_caution(e, "loads something new");
  const char *object = ctxsan_its_object(e, "the same data");
  const char *inner = ctxsan_user_line(e, e->loop), *outer = ctxsan_user_line(e, e->row.scope);
  switch (cause) {
  case RESCANNED_STRING:
    return ctxsan_say(
        e, "The same string is scanned again. Measure %s once, and keep its length up to date.",
        ctxsan_its_object(e, "it"));
  case PASSED_BY_VALUE:
    return "Each call copies a struct to pass it by value. If the callee need not change its copy, "
           "and the original stays the same meanwhile, pass a const pointer or reference.";
  case SPLIT_AGAIN:
    return "The same text is split again, since a lazy iterator keeps none of its pieces. If the "
           "text stays the same, collect them once and go over those.";
  case REPEATED_SEARCH:
    return ctxsan_say(e,
                      "%s the linear search at %s over %s. Use a better search: a hash table, a "
                      "binary search, or one that goes on from the last result. If it walks a "
                      "hash table's chain, use a better hash or more buckets.",
                      e->carrier == CTXSAN_CARRIER_OUTER
                          ? ctxsan_say(e, "The loop at %s repeats", outer)
                          : "The program repeats",
                      inner, object);
  case INVARIANT:
    return advise_hoisting(e);
  case LOADED_TWICE:
    return ctxsan_with_needed_part(e, advise_loaded_twice(e), "loads something new");
  case REREAD_BY_NEST:
    return ctxsan_say(e,
                      "Each iteration of the loop at %s reads %s again in the loop at %s. If their "
                      "order is free, interchange the two loops, or block them.",
                      outer, object, inner);
  default:
    return ctxsan_say(
        e,
        "Each iteration of the loop at %s reads %s again, unchanged, in the loop at %s. "
        "If the same result comes of it, keep that result.",
        outer, object, inner);
  }
}

const struct ctxsan_advisor ctx_redundant_load_advisor = {
    .verb = "loaded",
    .words = {{"wasted", "redundant", "same value loaded here before", "redundant load",
               "loaded in", "loaded again in", "loaded twice in"},
              {"approx", "nearly redundant", "nearly the same value loaded here before",
               "nearly redundant load", "loaded in", "loaded again in", "loaded twice in"}},
    .needs_pair = true,
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
    .otherwise = "Reading data again is cheap while it is in the cache. Leave it, unless the same "
                 "result is computed from it each time: then keep that result.",
};
