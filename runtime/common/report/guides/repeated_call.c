#include "common/report/guides/operations.h"

const struct ctx_guide ctx_repeated_call_guide = {
    .analysis = "repeated-call",
    .verb = "made",
    .words = {{"wasted", "repeated calls", "same arguments here before", "repeated call",
               "called in", "called again in", "called twice in"}},
    .needs_pair = true,
    .weigh = ctx_operation_cost,
    .advise = ctx_advise_reuse,
};
