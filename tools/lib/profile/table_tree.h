/* table_tree.h: a call tree as a table. */
#ifndef CTX_LIB_PROFILE_TABLE_TREE_H
#define CTX_LIB_PROFILE_TABLE_TREE_H

#include "common/report/table.h"

/* The call tree that the options ask for, pruned and in order. A node is a frame, grouped `by`. */
void ctx_flat_table_build_tree(struct ctx_flat_table *table, const struct ctx_selection *selection,
                               enum ctx_report_by by);

#endif
