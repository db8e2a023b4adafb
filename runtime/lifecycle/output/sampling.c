#include "lifecycle/output/sampling.h"

#include "common/report/notes.h"
#include "common/support/out.h"
#include "core/base/watch.h"
#include "lifecycle/output/descriptions.h"

static double total_of(const struct ctx_profile_analysis *analysis, unsigned metric) {
  uint64_t total = 0;
  for (size_t row = 0; row < analysis->row_count; row++)
    total += analysis->values[row * analysis->metric_count + metric];
  return (double)total;
}

/* From the waste that was seen, to that and all that the bursts' edges may have hidden. */
static const char *waste_ranges(struct ctx_builder *builder, const uint32_t *analyses,
                                double margin, struct ctx_error stored, struct ctx_error loaded) {
  static const enum ctx_analysis kinds[CTX_LOOSE_ENDS] = {
      [CTX_LAST_STORE] = CTX_ANALYSIS_dead_store,
      [CTX_FIRST_STORE] = CTX_ANALYSIS_silent_store,
      [CTX_FIRST_LOAD] = CTX_ANALYSIS_redundant_load};
  const char *text = "";
  for (enum ctx_loose_end end = 0; end < CTX_LOOSE_ENDS; end++) {
    if (!ctx_runs(kinds[end]))
      continue;
    const struct ctx_profile_analysis *analysis = &builder->profile.analyses[analyses[kinds[end]]];
    double bytes = total_of(analysis, CTX_METRIC_ALL), seen = total_of(analysis, CTX_METRIC_WASTED);
    double least = bytes && margin < 1 ? seen * (1 - margin) / bytes : 0;
    double unknown =
        ctx_samples_loose_bytes(end) + (end == CTX_FIRST_LOAD ? loaded : stored).missed;
    double most = bytes && margin < 1 ? (seen + unknown) * (1 + margin) / bytes : 1;
    text = ctx_arena_format(builder->arena, "%s%s%s %u%% to %u%%", text, *text ? ", " : "",
                            ctx_analyses[kinds[end]].name, (unsigned)(100 * least),
                            most < 1 ? (unsigned)(100 * most) + 1 : 100);
  }
  return text;
}

void ctx_describe_sampling(struct ctx_builder *builder, const uint32_t *analyses,
                           struct ctx_error stored, struct ctx_error loaded) {
  double stores = ctx_error_margin(stored), loads = ctx_error_margin(loaded);
  double margin = stores > loads ? stores : loads;
  ctx_builder_property(builder, CTX_SAMPLE_MARGIN,
                       ctx_arena_format(builder->arena, "%.0f%%", 100 * margin));
  ctx_builder_property(builder, CTX_SAMPLE_REACH,
                       ctx_arena_format(builder->arena, "1/%.0f", 1 / ctx_samples_reach()));
  const char *waste = waste_ranges(builder, analyses, margin, stored, loaded);
  if (*waste)
    ctx_builder_property(builder, CTX_SAMPLE_WASTE, waste);
}
