#include "analyses/repeated_call/repeated_call.h"
#include "analyses/shared/operation_advice.h"

/* Nanoseconds: to find a result in a table, by a number or by text, and more in one too large for
 * the cache; and what an instruction takes, usually and at most. */
#define LOOK_UP 2.0
#define TEXT_LOOK_UP 25.0
#define LARGE_TABLE 15.0
#define USUAL_INSTRUCTION 0.1
#define SLOW_INSTRUCTION 2.0

/* A table of results that depend on changing memory must be checked or cleared. */
#define CHANGING_FACTOR 0.5

static bool is_mostly(const struct ctxsan_evidence *e, const char *metric) {
  return (double)ctxsan_count(e, metric) >= CTXSAN_MOSTLY * (double)e->waste;
}

/* Needs a call that mostly repeats itself, in a loop. */
static bool can_hoist(const struct ctxsan_evidence *e) {
  return e->loop && e->share >= CTXSAN_MOSTLY && is_mostly(e, "consecutive");
}

static bool is_folded(const struct ctxsan_evidence *e) {
  return ctxsan_count(e, "instructions") && !e->call.context;
}

/* Of any library but libm. */
static bool is_library_call(const struct ctxsan_evidence *e) {
  return ctxsan_count(e, "reading") && !ctxsan_count(e, "instructions");
}

/* regcomp leaves as much again to the first regexec, which builds the automaton, and to regfree. */
static double library_time(const struct ctxsan_evidence *e) {
  double time = ctxsan_made_by(e->later, "regcomp") ? 2 * e->time : e->time;
  return time < 1 ? time : e->time;
}

/* A context's time includes its short calls, which are not counted. That of a recursive call is
 * with the outer one that it is folded into. */
static double time_of(const struct ctxsan_evidence *e) {
  double instructions = (double)ctxsan_count(e, "instructions");
  if (instructions == 0)
    return is_library_call(e) ? library_time(e) : ctx_operation_gain(e);
  double most =
      ctxsan_nanoseconds(e, instructions * (is_folded(e) ? USUAL_INSTRUCTION : SLOW_INSTRUCTION));
  double time = is_folded(e)
                    ? e->share * ctxsan_time_share(e, ctxsan_facts_at(e, e->row.context).caller)
                    : e->time;
  return time < most ? time : most;
}

/* A table is searched by the calls that miss too. */
static double gain(const struct ctxsan_evidence *e) {
  double time = time_of(e);
  if (can_hoist(e))
    return time;
  double far = 1 - (double)ctxsan_count(e, "cached") / (double)e->waste;
  double look_up = (is_library_call(e) ? TEXT_LOOK_UP : LOOK_UP) + far * LARGE_TABLE;
  double saved = time - ctxsan_nanoseconds(e, look_up * (double)e->waste / e->share);
  return saved > 0 ? saved * (is_mostly(e, "changing") ? CHANGING_FACTOR : 1) : 0;
}

static const char *callee_of(const struct ctxsan_evidence *e) {
  if (is_library_call(e) && *ctxsan_facts_at(e, e->row.context).note)
    return ctxsan_facts_at(e, e->row.context).note;
  return e->call.context                     ? ctxsan_function_name(e, e->call.context)
         : *e->later.callee && !is_folded(e) ? e->later.callee
                                             : "the callee";
}

/* One table in a function of the program's serves all its callers. */
static uint64_t common_fix(const struct ctxsan_evidence *e) {
  bool is_own = e->call.context && !is_library_call(e);
  return is_own && !can_hoist(e) ? ctxsan_facts_at(e, e->call.context).function : 0;
}

static const char *caveat_of(const struct ctxsan_evidence *e) {
  if (ctxsan_count(e, "unverified"))
    return " Its results were the same and no effect was seen, but check that it has none.";
  if (is_library_call(e))
    return " Keep any output too, and call it again whenever what it reads changes.";
  return ctxsan_count(e, "reading") ? " Call it again whenever the memory that it reads changes."
                                    : "";
}

/* Each piece keeps the calls that have new inputs. */
static const char *advise(const struct ctxsan_evidence *e) {
  const char *shortcut = ctx_advise_shortcut(e), *callee = callee_of(e);
  if (shortcut)
    return shortcut;
  const char *caveat = caveat_of(e);
  if (can_hoist(e))
    return ctxsan_say(e,
                      "The inputs of %s repeat from one call to the next. Hoist it out of the loop "
                      "that does not change them, or keep its last result.%s",
                      callee, caveat);
  if (!e->same_site && e->same_frame && !is_folded(e))
    return ctxsan_say(e,
                      "The result of %s was computed already, at %s. Where the inputs are the "
                      "same, pass it on from there, or remember the results in a table.%s",
                      callee, ctxsan_user_line(e, e->row.earlier), caveat);
  double hits = e->share * (double)ctxsan_count(e, "cached") / (double)e->waste;
  return ctxsan_say(e,
                    "The inputs of %s repeat in %u%% of these calls. Remember its results in a "
                    "table by input: a cache of %d entries would serve %u%%.%s",
                    callee, (unsigned)(100 * e->share), CTX_CACHED_RESULTS, (unsigned)(100 * hits),
                    caveat);
}

const struct ctxsan_advisor ctx_repeated_call_advisor = {
    .verb = "made",
    .words = {{"wasted", "repeated calls", "same arguments here before", "repeated call",
               "called in", "called again in", "called twice in"}},
    .needs_pair = true,
    .gain = gain,
    .common_fix = common_fix,
    .advise = advise,
};
