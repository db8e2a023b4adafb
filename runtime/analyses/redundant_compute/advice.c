#include "analyses/shared/operation_advice.h"

const struct ctxsan_advisor ctx_redundant_compute_advisor = {
    .verb = "run",
    .words = {{"wasted", "repeated operations", "computed here before", "computed again",
               "computed in", "computed again in", "computed twice in"}},
    .needs_pair = true,
    .is_symptom = true,
    .gain = ctx_operation_gain,
    .advise = ctx_advise_reuse,
};
