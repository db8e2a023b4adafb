/* control.h: the live control channel, and the actions that only it has. */
#ifndef CTX_LIFECYCLE_CONTROL_CONTROL_H
#define CTX_LIFECYCLE_CONTROL_CONTROL_H

#include <stdbool.h>

struct ctx_out;

/* With control=1, the first call opens the channel. A forked child then opens its own. */
void ctx_control_init(void);

/* Waits until each thread that runs has seen a change of what is watched. */
void ctx_control_settle(void);

void ctx_control_reset(void);

/* Returns false, having said why, if it could not. */
bool ctx_control_backtrace(struct ctx_out *out);

#endif
