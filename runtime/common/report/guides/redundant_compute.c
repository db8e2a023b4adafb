#include "common/report/guides/operations.h"

const struct ctx_guide ctx_redundant_compute_guide = {
    .analysis = "redundant-compute",
    .verb = "run",
    .words = {{"wasted", "repeated operations", "computed here before", "computed again",
               "computed in", "computed again in", "computed twice in"}},
    .needs_pair = true,
    .weigh = ctx_operation_cost,
    .advise = ctx_advise_reuse,
};
