/* threads.h: a thread for the runtime's own work. */
#ifndef CTX_INTERCEPTORS_THREADS_H
#define CTX_INTERCEPTORS_THREADS_H

#include <stdbool.h>

/* Starts the one thread that has no record, and that no analysis hears of. Returns an error number.
 * Its routine must return soon after it is dismissed. */
int ctx_create_unseen_thread(void *(*routine)(void *));
bool ctx_unseen_thread_is_dismissed(void);

#endif
