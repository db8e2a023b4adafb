/* costs.h: a column by context, from which call graphs are made. */
#ifndef CTX_CTXSAN_EXPORT_COSTS_H
#define CTX_CTXSAN_EXPORT_COSTS_H

#include "ctxsan/export/columns.h"

/* Fills `costs`, which has a number for each context, with what is charged there. */
void ctx_self_costs(const struct ctx_column *column, uint64_t *costs);

/* Adds to each of those what is charged below it. Context 0 gets the total. */
void ctx_include_callees(const struct ctx_column *column, uint64_t *costs);

/* For each context, whether its function is also further out on its path. An inclusive cost must
 * leave such a context out, since the outer one has counted it. */
bool *ctx_recursive_contexts(struct ctx_arena *arena, const struct ctx_profile *profile);

#endif
