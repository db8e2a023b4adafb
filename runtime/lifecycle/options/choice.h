/* choice.h: decides which analyses run, from the options and the hooks that each unit has. */
#ifndef CTX_LIFECYCLE_OPTIONS_CHOICE_H
#define CTX_LIFECYCLE_OPTIONS_CHOICE_H

#include "lifecycle/options/registry.h"

void ctx_choice_init(void);

/* Narrows or widens the analyses to suit another unit. Call with the lock held. */
void ctx_choose_analyses(const struct ctxsan_registration *unit, bool is_starting);

/* Whether the options or a build asked for it by name. */
bool ctx_was_named(enum ctx_analysis analysis);

/* Ask this, and not ctx_runs: `time` is not among the analyses that watch. */
bool ctx_runs_time(void);

/* Whether they named none but add-ons. */
bool ctx_runs_defaults(void);

#endif
