/* process.h: arms the ways in which a process can end or divide. */
#ifndef CTX_INTERCEPTORS_PROCESS_H
#define CTX_INTERCEPTORS_PROCESS_H

void ctx_process_init(void);

#endif
