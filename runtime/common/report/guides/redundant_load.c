#include "common/report/guides/accesses.h"

#include <string.h>

#define DISTANT_LOAD_FACTOR 0.05
#define UNPROVEN_FACTOR 0.25
#define UNBLOCKING_FACTOR 2.0
#define SEARCH_WEIGHT 4.0 /* A better search drops the work behind each load too. */

#define MUCH_OF_LOOP 0.5
#define MOST_OF_RUN 0.5

/* Lookups in one table also repeat each other, but by chance, and with many partners. */
#define USUAL_PARTNER 0.5

enum cause {
  DISTANT, /* Reading a table or an array again is normal. */
  RESCANNED_STRING,
  REPEATED_SEARCH,
  INVARIANT,
  LOADED_TWICE,
  REREAD_BY_NEST, /* The loop directly around its own goes over the same data. */
  REREAD_BY_CALLER,
};

static const struct ctx_profile_context *loop_of(const struct ctx_evidence *e) {
  return &e->profile->contexts[e->loop];
}

static bool scans_string(struct ctx_access a) {
  return ctx_made_by(a, "strlen") || ctx_made_by(a, "strnlen") || ctx_made_by(a, "wcslen") ||
         ctx_made_by(a, "strcat") || ctx_made_by(a, "strncat");
}

/* A short one, such as a hash table's along a chain, is as good as any, unless it is most of the
 * run or of the loop that repeats it. */
static bool is_long_search(const struct ctx_evidence *e) {
  if (!(loop_of(e)->flags & CTX_CONTEXT_SEARCH) || e->carrier == CTX_CARRIER_INNER ||
      e->share < CTX_MOSTLY)
    return false;
  double share = ctx_tree_loop_share(e->tree, e->loop);
  return e->tree->is_long_search[e->loop] || share >= MOST_OF_RUN ||
         (e->carrier == CTX_CARRIER_OUTER && share > 0 &&
          share >= MUCH_OF_LOOP * ctx_tree_loop_share(e->tree, e->row->scope));
}

static enum cause cause_of(const struct ctx_evidence *e) {
  if (e->same_site && scans_string(e->later))
    return RESCANNED_STRING;
  if (is_long_search(e))
    return REPEATED_SEARCH;
  if (*e->later.callee || e->later.flags & CTX_CONTEXT_READ_ONLY || !e->same_loop)
    return DISTANT;
  if (!e->same_site)
    return e->same_frame && e->carrier != CTX_CARRIER_OUTER && e->pair_share >= USUAL_PARTNER
               ? LOADED_TWICE
               : DISTANT;
  if (e->later.flags & CTX_CONTEXT_INVARIANT)
    return e->carrier == CTX_CARRIER_OUTER ? DISTANT : INVARIANT;
  if (e->carrier != CTX_CARRIER_OUTER || e->outer_share < CTX_MOSTLY ||
      !(loop_of(e)->flags & CTX_CONTEXT_SWEEP))
    return DISTANT;
  const struct ctx_profile_context *scope = &e->profile->contexts[e->row->scope];
  return loop_of(e)->loop == e->row->scope && loop_of(e)->function == scope->function
             ? REREAD_BY_NEST
             : REREAD_BY_CALLER;
}

/* Hoisting a load gains little by itself. It pays if the loop then vectorises. */
static double hoisting_factor(const struct ctx_evidence *e) {
  static const char *const cured[] = {"number of loop iterations", "array bounds",
                                      "memory operations", "uncountable"};
  const char *remark = e->profile->strings[loop_of(e)->note];
  if (loop_of(e)->flags & CTX_CONTEXT_VECTORIZED)
    return UNPROVEN_FACTOR;
  for (size_t i = 0; i < sizeof cured / sizeof *cured; i++)
    if (strstr(remark, cured[i]))
      return UNBLOCKING_FACTOR;
  return *remark ? UNPROVEN_FACTOR : 1;
}

static double weight_of(const struct ctx_evidence *e) {
  switch (cause_of(e)) {
  case RESCANNED_STRING:
    return 1;
  case REPEATED_SEARCH:
    return SEARCH_WEIGHT;
  case INVARIANT:
    return hoisting_factor(e);
  case LOADED_TWICE:
    return hoisting_factor(e) < 1 ? UNPROVEN_FACTOR : 1;
  case REREAD_BY_NEST:
    return loop_of(e)->flags & CTX_CONTEXT_VECTORIZED ? DISTANT_LOAD_FACTOR : UNPROVEN_FACTOR;
  default:
    return DISTANT_LOAD_FACTOR;
  }
}

static double weigh(const struct ctx_evidence *e) {
  return weight_of(e) * ctx_discount(e, e->later);
}

/* Inlining needs a callee whose source is the user's: libm's exp, say, has none. */
static const char *hoisting_gain(const struct ctx_evidence *e) {
  if (e->loop_call.context && strstr(e->profile->strings[loop_of(e)->note], "call instruction"))
    return e->loop_call.is_indirect ? "The loop also calls through a pointer: choose the callee "
                                      "first, so that it can be "
                                      "inlined."
                                    : CTX_SAY(e, "If %s is short, expect more from inlining it.",
                                              ctx_function_phrase(e->tree, e->loop_call.context));
  double factor = hoisting_factor(e);
  return factor > 1   ? "That may let the loop vectorise."
         : factor < 1 ? "Expect little: it will not change whether the loop vectorises."
                      : "That pays most if the loop then vectorises.";
}

/* Needs an address that the loop does not change, and a value that seldom does, for any caller. */
static const char *advise_hoisting(const struct ctx_evidence *e) {
  const char *object = ctx_its_object(e, "this value"), *place = ctx_user_place(e, e->loop);
  if (ctx_tree_in_library(e->tree, e->blamed))
    return CTX_SAY(e,
                   "A store or a call in the loop at %s might change a library object, so each "
                   "iteration reloads its fields. If the loop leaves it alone, take its size or "
                   "its data pointer first. If the loop fills or drains it, send less through it.",
                   place);
  if (e->site.least_share < CTX_MOSTLY) {
    uint32_t call = e->profile->contexts[e->tree->sites[e->site.least_wasteful]].parent;
    return CTX_SAY(e,
                   "The loop at %s reloads %s. It seldom changes on this path, but it does on "
                   "another%s, so that one needs the load.",
                   place, object, call ? CTX_SAY(e, ", from %s", ctx_user_place(e, call)) : "");
  }
  if (e->site.flags & CTX_CONTEXT_UPDATE)
    return CTX_SAY(e,
                   "The loop at %s reloads %s, and stores to it too. If nothing else there uses "
                   "it, work on a local variable and store that back afterwards. %s",
                   place, object, hoisting_gain(e));
  return CTX_SAY(e,
                 "Each iteration of the loop at %s reloads %s. If nothing can change it meanwhile, "
                 "load it into a local variable before the loop.%s %s",
                 place, object, ctx_or_restrict(e, e->later), hoisting_gain(e));
}

/* Needs one other load of the same loop as the usual partner. */
static const char *advise_loaded_twice(const struct ctx_evidence *e) {
  const char *object = ctx_its_object(e, "this value");
  if (e->carrier == CTX_CARRIER_INNER)
    return CTX_SAY(e,
                   "An earlier iteration has loaded %s. If it is always the one before, carry the "
                   "value over in a local variable.",
                   object);
  return CTX_SAY(e,
                 "The loop has loaded %s already. Where the address is the same and nothing "
                 "between can change it, keep it in a local variable.%s",
                 object, ctx_or_restrict(e, e->later));
}

/* Reading data again is worth a look only where that is most of what the program does. The counts
 * do not say why it happens, so this names no fix. */
static const char *advise_distant(const struct ctx_evidence *e) {
  if (!e->in_loop || *e->later.callee || !ctx_is_curable(e) || e->kind == CTX_WASTE_WEAK ||
      e->later.flags & CTX_CONTEXT_READ_ONLY || *ctx_profile_property(e->profile, "scope") ||
      ctx_tree_loop_share(e->tree, e->loop) < MOST_OF_RUN)
    return NULL;
  return "This loop is most of the run, and reads data that was read before, which may be all it "
         "can do. Build with -fsanitize-ctx-analyses=scope to see which loop repeats the reading.";
}

/* Needs values that the loop does not update itself, as it does a sum's. */
static const char *advise_approximate(const struct ctx_evidence *e) {
  if (!ctx_is_curable(e) || e->site.flags & CTX_CONTEXT_UPDATE ||
      !(e->later.flags & CTX_CONTEXT_COMPUTED))
    return NULL;
  return "These values barely change between loads, but small changes can add up. If that "
         "precision is enough, reuse what was computed from them until they have moved too far.";
}

/* cause_of has the evidence for each cure. */
static const char *advise(const struct ctx_evidence *e) {
  enum cause cause = cause_of(e);
  if (cause == DISTANT)
    return advise_distant(e);
  if (e->kind == CTX_WASTE_WEAK)
    return advise_approximate(e);
  if (!ctx_is_curable(e))
    return ctx_caution(e, "loads something new");
  const char *object = ctx_its_object(e, "the same data");
  const char *inner = ctx_user_place(e, e->loop), *outer = ctx_user_place(e, e->row->scope);
  switch (cause) {
  case RESCANNED_STRING:
    return CTX_SAY(
        e, "The same string is scanned again. Measure %s once, and keep its length up to date.",
        ctx_its_object(e, "it"));
  case REPEATED_SEARCH:
    return CTX_SAY(e,
                   "%s the linear search at %s over %s. Use a better search: a hash table, a "
                   "binary search, or one that goes on from the last result. If it walks a "
                   "hash table's chain, use a better hash or more buckets.",
                   e->carrier == CTX_CARRIER_OUTER ? CTX_SAY(e, "The loop at %s repeats", outer)
                                                   : "The program repeats",
                   inner, object);
  case INVARIANT:
    return advise_hoisting(e);
  case LOADED_TWICE:
    return ctx_with_needed_part(e, advise_loaded_twice(e), "loads something new");
  case REREAD_BY_NEST:
    return CTX_SAY(e,
                   "Each iteration of the loop at %s reads %s again in the loop at %s. If their "
                   "order is free, interchange the two loops, or block them.",
                   outer, object, inner);
  default:
    return CTX_SAY(e,
                   "Each iteration of the loop at %s reads %s again, unchanged, in the loop at %s. "
                   "If the same result comes of it, keep that result.",
                   outer, object, inner);
  }
}

const struct ctx_guide ctx_redundant_load_guide = {
    .analysis = "redundant-load",
    .verb = "loaded",
    .words = {{"wasted", "redundant", "same value loaded here before", "redundant load",
               "loaded in", "loaded again in", "loaded twice in"},
              {"approx", "nearly redundant", "nearly the same value loaded here before",
               "nearly redundant load", "loaded in", "loaded again in", "loaded twice in"}},
    .needs_pair = true,
    .weigh = weigh,
    .advise = advise,
};
