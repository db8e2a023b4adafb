#include "ctxsan/advice.h"

static const struct kind {
  const char *metric, *advice;
  double part;
} kinds[] = {
#define KIND(metric, longest, each, each_unit, part, advice) {#metric, advice, part},
#include "analyses/costly_call/kinds.def"
};

/* The calls of one macro share a context. */
static const struct kind *usual_kind(const struct ctxsan_evidence *e) {
  const struct kind *usual = kinds;
  uint64_t most = 0;
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds && 2 * most < e->waste; i++) {
    uint64_t count = ctxsan_count(e, kinds[i].metric);
    if (count > most)
      most = count, usual = &kinds[i];
  }
  return usual;
}

/* A call's time also has the system calls that its buffer needs in any case. */
static double gain(const struct ctxsan_evidence *e) {
  double measured = usual_kind(e)->part * e->time;
  double usual = ctxsan_nanoseconds(e, (double)ctxsan_count(e, "overhead"));
  return measured < usual ? measured : usual;
}

static const char *advise(const struct ctxsan_evidence *e) { return usual_kind(e)->advice; }

const struct ctxsan_advisor ctx_costly_call_advisor = {
    .verb = "made",
    .words = {{"wasted", "costly calls", .later_label = "has a cheaper equivalent",
               .later_heading = "called in"}},
    .is_symptom = true, /* Better not to call at all, where another finding shows how. */
    .is_by_advice = true,
    .gain = gain,
    .advise = advise,
};
