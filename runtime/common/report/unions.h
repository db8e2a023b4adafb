/* unions.h: the sizes of many unions of a metric's sets, in one sweep over their ranges. */
#ifndef CTX_COMMON_REPORT_UNIONS_H
#define CTX_COMMON_REPORT_UNIONS_H

#include "common/report/selection.h"

/* Each row belongs to a node, and counts in the group of that node and of each of its ancestors.
 * Node 0 stands for none. */
struct ctx_union_plan {
  const uint32_t *node_of_row;
  const uint32_t *parents; /* For each node; or null, if none has one. */
  const uint32_t *groups;  /* For each node; or null, if node n is group n - 1. */
  uint32_t node_count, group_count;
  enum ctx_row_state state; /* Of the rows to take. */
};

/* Writes each group's size, `stride` numbers apart. */
void ctx_measure_union(const struct ctx_selection *selection, uint32_t metric,
                       const struct ctx_union_plan *plan, uint64_t *sizes, size_t stride);

/* The same for each union in `values`, which has every metric for each group. */
void ctx_measure_unions(const struct ctx_selection *selection, const struct ctx_union_plan *plan,
                        uint64_t *values);

#endif
