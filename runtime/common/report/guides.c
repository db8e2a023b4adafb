#include "common/report/guides.h"

#include "common/report/amounts.h"

#include <string.h>

/* So that 87.5% wasted and the rest do not both round up. */
#define JUST_UNDER_ONE (1 - 1e-9)

static const struct ctx_guide *const guides[] = {
#define CTX_GUIDE(name) &ctx_##name##_guide,
#include "common/report/guides/all.def"
};

double ctx_weigh_plainly(const struct ctx_evidence *e) {
  return e->kind == CTX_WASTE_WEAK ? CTX_WEAK_FACTOR : 1;
}

static const struct ctx_guide plain_guide = {
    .words = {{NULL, NULL, "earlier", "here", "earlier in", "later in", "both in"},
              {"approx", NULL, "earlier", "here", "earlier in", "later in", "both in"}},
    .weigh = ctx_weigh_plainly,
};

const struct ctx_guide *ctx_guide_for(const char *analysis) {
  for (size_t i = 0; i < sizeof guides / sizeof *guides; i++)
    if (!strcmp(guides[i]->analysis, analysis))
      return guides[i];
  return &plain_guide;
}

uint64_t ctx_evidence_value(const struct ctx_evidence *e, const char *name) {
  uint32_t metric = ctx_find_metric(e->selection, name);
  return metric == CTX_NO_METRIC ? 0 : e->values[metric];
}

const char *ctx_user_place(const struct ctx_evidence *e, uint32_t context) {
  return ctx_place_phrase(e->tree, e->tree->sites[context]);
}

const char *ctx_with_needed_part(const struct ctx_evidence *e, const char *advice,
                                 const char *why) {
  const struct ctx_site *site = &e->site;
  if (site->needed_share > 0)
    advice = CTX_SAY(e, "%s Keep the %s that %s.", advice,
                     ctx_percent(e->arena, site->needed_share * JUST_UNDER_ONE), why);
  if (!site->is_exact)
    return CTX_SAY(e, "%s The profile is incomplete, so %s may be needed.", advice,
                   site->needed_share > 0 ? "more" : "some");
  if (!site->wasteful_call)
    return advice;
  const char *needing = ctx_user_place(e, site->needing_call);
  const char *wasteful = ctx_user_place(e, site->wasteful_call);
  return strcmp(needing, wasteful)
             ? CTX_SAY(e, "%s The call at %s needs it, and the one at %s never did.", advice,
                       needing, wasteful)
             : CTX_SAY(e, "%s One call at %s needs it, and another there never did.", advice,
                       needing);
}
