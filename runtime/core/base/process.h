/* process.h: whether the runtime serves this process. */
#ifndef CTX_CORE_BASE_PROCESS_H
#define CTX_CORE_BASE_PROCESS_H

#include <stdbool.h>

/* False until the first instrumented unit registers. It stays false in the shared runtime when
 * the executable has its own copy, and every interceptor then only passes its call on. */
extern bool ctx_running;

/* The process that the counts belong to. */
extern long ctx_pid;

/* A child of vfork or of a bare clone is not that: it may share its parent's memory, so it must
 * change and write nothing. */
bool ctx_is_own_process(void);

#endif
