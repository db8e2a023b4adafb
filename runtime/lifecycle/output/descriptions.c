#include "lifecycle/output/descriptions.h"

#include "core/base/watch.h"
#include "core/clients/rows.h"

#define METRICS(...)                                                                               \
  .metrics = (const struct ctxsan_metric[]) { __VA_ARGS__, {0} }
#define BYTES_METRIC(metric, text) {.name = #metric, .unit = "bytes", .help = text}
#define ALL_BYTES(text) {.name = "bytes", .unit = "bytes", .help = text, .is_base = true}
#define APPROX BYTES_METRIC(approx, "Changed by less than fp_tolerance.")

/* They are described as clients are, though the core counts for them. */
static const struct ctxsan_client descriptions[] = {
    [CTX_ANALYSIS_dead_store] = {.help = "Stores that nothing reads.",
                                 .flags = CTXSAN_BLAMES_EARLIER,
                                 METRICS(ALL_BYTES("All bytes stored."),
                                         BYTES_METRIC(wasted, "Stored again with no read between."),
                                         BYTES_METRIC(unread, "Freed before any read."))},
    [CTX_ANALYSIS_silent_store] = {.help = "Stores of the value that memory already holds.",
                                   METRICS(
                                       ALL_BYTES("All bytes stored."),
                                       BYTES_METRIC(wasted, "Stored with the value that they had."),
                                       APPROX)},
    [CTX_ANALYSIS_redundant_load] = {.help = "Loads of the value that the last load saw.",
                                     METRICS(
                                         ALL_BYTES("All bytes loaded."),
                                         BYTES_METRIC(wasted, "Loaded again with the same value."),
                                         APPROX)},
};

void ctx_describe_built_ins(struct ctx_builder *builder, uint32_t indexes[CTX_BUILT_IN_COUNT]) {
  for (unsigned i = 0; i < sizeof descriptions / sizeof *descriptions; i++)
    if (ctx_runs(i))
      indexes[i] = ctx_describe_analysis(builder, ctx_analyses[i].name, &descriptions[i]);
}
