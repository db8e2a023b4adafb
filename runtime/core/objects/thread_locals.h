/* thread_locals.h: makes objects of each thread's copies of the thread-local variables. */
#ifndef CTX_CORE_OBJECTS_THREAD_LOCALS_H
#define CTX_CORE_OBJECTS_THREAD_LOCALS_H

/* Call this without the lock, when the executable has registered. */
void ctx_thread_locals_find(void);

/* Call this in each new thread. */
void ctx_thread_locals_begin(void);

#endif
