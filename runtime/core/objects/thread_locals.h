/* thread_locals.h: makes objects of each thread's copies of the thread-local variables. */
#ifndef CTX_CORE_OBJECTS_THREAD_LOCALS_H
#define CTX_CORE_OBJECTS_THREAD_LOCALS_H

#include "core/shadow/regions.h"

struct ctx_module;

/* Call this without the lock, when the executable has registered. */
void ctx_thread_locals_find(void);

/* Call this in each new thread. */
void ctx_thread_locals_begin(void);

/* In any thread. */
bool ctx_thread_local_find(uintptr_t address, struct ctx_object *found);

/* Lends every copy, now and to come, of the module's variables that have this flag. */
void ctx_thread_locals_lend(const struct ctx_module *module, unsigned flag);

#endif
