/* process.h: arms the ways in which a process can end or divide. */
#ifndef CTX_LIFECYCLE_PROCESS_PROCESS_H
#define CTX_LIFECYCLE_PROCESS_PROCESS_H

void ctx_process_init(void);

/* The handler runs after the runtime's own, and only where all of libc may be used. */
void ctx_after_fork_in_child(void (*handler)(void));

#endif
