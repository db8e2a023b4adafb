/* signals.h: handlers that write the profile when a signal ends the process. */
#ifndef CTX_LIFECYCLE_PROCESS_SIGNALS_H
#define CTX_LIFECYCLE_PROCESS_SIGNALS_H

void ctx_signals_init(void);

/* Puts up or takes down the handlers: in a forked child, and before the kernel gets a filter. */
void ctx_signals_review(void);

#endif
