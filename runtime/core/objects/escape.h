/* escape.h: escape analysis at run time. Memory that uninstrumented code can reach is lent, and is
 * taken as read whenever such code may run. call.h has the part that models use.
 *
 * An object is lent once it is handed out, or a pointer to it is found in lent memory, and stays so
 * until it ends. A store into lent memory lists its card. A call out visits the listed cards: it
 * takes their lent bytes as read, and scans the newly stored ones for pointers, which lends more.
 * So each stored byte is scanned at most once, and a call with nothing listed costs a test.
 *
 * Only bytes that were stored in their object's lifetime are scanned, so a pointer left over from
 * an earlier object lends nothing, and no address needs probing. */
#ifndef CTX_CORE_OBJECTS_ESCAPE_H
#define CTX_CORE_OBJECTS_ESCAPE_H

#include "core/shadow/access.h"

/* Lends what this word points into, or just past. Any value is harmless. Hold lent.h's lock. */
void ctx_lend_locked(uintptr_t word);

/* Uninstrumented code is about to run on this thread. */
void ctx_leave_instrumented_code(void);

/* Records whether the call at this context is a call out. */
void ctx_set_call_out(uint32_t handle, bool is_call_out);
/* Whether the call with this word is one; so is a thread's time outside all instrumented code. */
bool ctx_is_call_out(uint64_t word);

/* Uninstrumented frames lie in this part of the stack. */
void ctx_lend_frames(uintptr_t begin, uint64_t size);
/* Where the stack stood at the thread's last call out. */
extern _Thread_local uintptr_t ctx_call_out_stack;

/* AArch64's va_list points past the arguments, where another variable may begin. */
extern _Thread_local uintptr_t ctx_arguments_end;

/* From now on, something may read lent memory while instrumented code runs. */
void ctx_expect_concurrent_readers(void);

/* Whether this is in a known object that cannot fault. It asks nothing of the kernel. */
bool ctx_is_surely_readable(uintptr_t address);

#endif
