/* operations.h: what the guides to repeated operations have in common. */
#ifndef CTX_COMMON_REPORT_GUIDES_OPERATIONS_H
#define CTX_COMMON_REPORT_GUIDES_OPERATIONS_H

#include "common/report/guides.h"

bool ctx_is_argument(const struct ctx_evidence *evidence);

/* About what one run of the operation costs, where a byte of a hot repeated load is 1. */
double ctx_operation_cost(const struct ctx_evidence *evidence);

/* "pow", "this division", "this operation" */
const char *ctx_operation_phrase(const struct ctx_evidence *evidence);

/* For an operation whose operands are those of an earlier one. */
const char *ctx_advise_reuse(const struct ctx_evidence *evidence);

/* Null unless one value of an operand or of the result is common enough to test for. */
const char *ctx_advise_shortcut(const struct ctx_evidence *evidence);

#endif
