/* operation_advice.h: what the advice on repeated operations has in common. */
#ifndef CTX_COMMON_REPORT_GUIDES_OPERATIONS_H
#define CTX_COMMON_REPORT_GUIDES_OPERATIONS_H

#include "ctxsan/advice.h"

bool ctx_is_argument(const struct ctxsan_evidence *evidence);

/* The first is for an operation that takes so long. */
double ctx_gain_at(const struct ctxsan_evidence *evidence, double nanoseconds);
double ctx_operation_gain(const struct ctxsan_evidence *evidence);

/* "pow", "this division", "this operation" */
const char *ctx_operation_phrase(const struct ctxsan_evidence *evidence);

/* For an operation whose operands are those of an earlier one. */
const char *ctx_advise_reuse(const struct ctxsan_evidence *evidence);

/* Null unless one value of an operand or of the result is common enough to test for. */
const char *ctx_advise_shortcut(const struct ctxsan_evidence *evidence);

#endif
