/* budget.h: keeps the memory of all threads' trees and counts in proportion to max_contexts.
 *
 * No frame can be freed, so the choice of what to merge is made as contexts appear. The last
 * quarter of the budget is kept for hot ones, by "sample and hold": each use of a context that has
 * no record may earn it one, by a chance that halves as the budget runs down. */
#ifndef CTX_CORE_CONTEXTS_BUDGET_H
#define CTX_CORE_CONTEXTS_BUDGET_H

#include "core/contexts/thread.h"

/* What a key costs in a table, which is a quarter to a half full. */
enum { CTX_ENTRY_BYTES = 3 * sizeof(struct ctx_entry) };

/* Charges for a record, if it may be made now. */
bool ctx_budget_take(struct ctx_thread *thread, uint64_t bytes);
/* Charges for one that is made in any case. */
void ctx_budget_charge(uint64_t bytes);
/* Nothing more will be allowed. */
bool ctx_budget_is_spent(void);

/* The thread has reached code that never ran before. That is no part of an explosion, and may be a
 * long phase that is entered only once, so its next few records need not earn their place. */
void ctx_budget_give_allowance(struct ctx_thread *thread);

#endif
