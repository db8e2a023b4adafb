/* hooks.h: the hooks (enum ctxsan_hooks) that a build needs for the names on its command line. */
#ifndef CTX_DRIVER_HOOKS_H
#define CTX_DRIVER_HOOKS_H

#include "lib/process/words.h"

/* Both add to `hooks`, and return null or an error to free. Without an analysis that stands by
 * itself, the default ones are meant too. */
char *ctx_hooks_for_analyses(const struct ctx_words *names, unsigned *hooks);
char *ctx_hooks_for_events(const struct ctx_words *names, unsigned *hooks);

#endif
