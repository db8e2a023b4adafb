#include "analyses/shared/operation_advice.h"

const struct ctxsan_advisor ctx_repeated_call_advisor = {
    .verb = "made",
    .words = {{"wasted", "repeated calls", "same arguments here before", "repeated call",
               "called in", "called again in", "called twice in"}},
    .needs_pair = true,
    .gain = ctx_operation_gain,
    .advise = ctx_advise_reuse,
};
