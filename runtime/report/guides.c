#include "report/guides.h"

#include <string.h>

static const struct ctx_guide *const guides[] = {
#define CTX_GUIDE(name) &ctx_##name##_guide,
#include "report/guides/all.def"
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
