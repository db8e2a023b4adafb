/* signal_stack.h: an alternate signal stack for each thread that has none of its own. */
#ifndef CTX_INTERCEPTORS_SIGNAL_STACK_H
#define CTX_INTERCEPTORS_SIGNAL_STACK_H

/* Gives this thread an alternate stack, unless it has one, so that an overflow can be handled. */
void ctx_signal_stack_attach(void);
void ctx_signal_stack_forked(void);

#endif
