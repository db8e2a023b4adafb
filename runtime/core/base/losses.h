/* losses.h: counts what the runtime gave up at a limit. */
#ifndef CTX_CORE_BASE_LOSSES_H
#define CTX_CORE_BASE_LOSSES_H

#include "core/base/common.h"

struct ctx_losses {
#define CTX_LOSS(name, advice) uint64_t name;
#include "core/base/losses.def"
};

extern struct ctx_losses ctx_losses;

#define CTX_LOSE(name) CTX_ADD(ctx_losses.name, 1)

/* For when the counts go back to zero. Contexts stay merged, and analyses dropped. */
void ctx_losses_reset(void);

#endif
