/* start.h: sets the runtime up, when the first instrumented unit registers. */
#ifndef CTX_LIFECYCLE_START_H
#define CTX_LIFECYCLE_START_H

/* It sets ctx_running last. */
void ctx_start(void);

#endif
