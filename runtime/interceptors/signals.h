/* signals.h: handlers that write the profile when a signal ends the process. */
#ifndef CTX_INTERCEPTORS_SIGNALS_H
#define CTX_INTERCEPTORS_SIGNALS_H

void ctx_signals_init(void);

/* Gives this thread an alternate stack, unless it has one, so that an overflow can be handled. */
void ctx_signal_stack_attach(void);
void ctx_signal_stack_forked(void);

#endif
