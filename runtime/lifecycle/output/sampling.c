#include "lifecycle/output/sampling.h"

#include "common/report/notes.h"
#include "common/support/out.h"

void ctx_describe_sampling(struct ctx_builder *builder, struct ctx_error stored,
                           struct ctx_error loaded) {
  double stores = ctx_error_margin(stored), loads = ctx_error_margin(loaded);
  double margin = 100 * (stores > loads ? stores : loads);
  ctx_builder_property(builder, CTX_SAMPLE_MARGIN,
                       ctx_arena_format(builder->arena, "%.0f%%", margin));
  ctx_builder_property(builder, CTX_SAMPLE_REACH,
                       ctx_arena_format(builder->arena, "1/%.0f", 1 / ctx_samples_reach()));
}
