#include "ctxsan/advice.h"

/* The stack is in L1, so an access costs only its turn at a port. A push has a pop as well. */
#define ACCESS_CYCLES 0.3

/* A call that stays must save its registers, and only a small callee can be inlined. */
#define PUSH_SHARE 0.5

static double gain(const struct ctxsan_evidence *e) {
  double pushes = (double)ctxsan_count(e, "pushes") / (double)e->waste;
  double share = ctxsan_stall(e, "accesses", ACCESS_CYCLES);
  return share * (1 - pushes + pushes * PUSH_SHARE);
}

static const char *advise_on_pushes(const struct ctxsan_evidence *e) {
  if (e->call.context || *e->later.callee)
    return "This call passes arguments on the stack. Pass fewer, or a pointer to a struct that "
           "holds them; or let the callee be inlined.";
  return ctxsan_say(e,
                    "%s saves and restores registers on every call. Let it be inlined, or move "
                    "its common case into a small function that calls nothing else.",
                    ctxsan_function_name(e, e->row.context));
}

static const char *advise(const struct ctxsan_evidence *e) {
  if (2 * ctxsan_count(e, "pushes") > e->waste)
    return advise_on_pushes(e);
  unsigned slots = (unsigned)ctxsan_count(e, "slots");
  const char *kind = ctxsan_count(e, "floating") ? "floating-point or vector" : "general";
  const char *values = slots == 1 ? "1 value waits" : ctxsan_say(e, "%u values wait", slots);
  uint32_t loop = ctxsan_facts_at(e, e->row.context).loop;
  const char *place = loop ? ctxsan_say(e, "the loop at %s", ctxsan_user_line(e, loop))
                           : ctxsan_function_name(e, e->row.context);
  if (!e->row.earlier)
    return ctxsan_say(e,
                      "Register pressure: %s needs more %s registers than there are, so %s on the "
                      "stack. %s",
                      place, kind, values,
                      loop ? "Split it into loops that each use fewer values, or unroll it less."
                           : "Compute each value nearer to its use, or inline less here.");
  const char *callee = ctxsan_facts_at(e, e->row.earlier).note;
  bool is_readable = *callee && *callee != '_';
  return ctxsan_say(
      e,
      "The call%s%s at %s may overwrite %s registers, so %s on the stack. Let it be "
      "inlined%s.",
      is_readable ? " to " : "", is_readable ? callee : "", ctxsan_user_line(e, e->row.earlier),
      kind, values,
      loop ? ctxsan_say(e, ", or move it out of %s, perhaps into a loop of its own", place)
           : ", or compute those values after it");
}

const struct ctxsan_advisor ctx_spills_advisor = {
    .words = {{"accesses", "stack accesses", "this call forces it", "through the stack",
               "forcing call in", "spilt in", "call and spill in"}},
    .is_symptom = true,
    .gain = gain,
    .advise = advise,
};
