/* threads.h: a thread for the runtime's own work. */
#ifndef CTX_INTERCEPTORS_THREADS_H
#define CTX_INTERCEPTORS_THREADS_H

/* A detached thread that has no record, and that no analysis hears of. Returns an error number. */
int ctx_create_unseen_thread(void *(*routine)(void *));

#endif
