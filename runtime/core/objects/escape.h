/* escape.h: escape analysis at run time. Memory that uninstrumented code can reach is lent, and is
 * taken as read whenever such code may run.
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

/* These only clear the unread state, and are no loads. Any address is harmless. */
void ctx_take_as_read(const void *begin, size_t size);
/* The whole object at this address, but not those that it points to. */
void ctx_take_object_as_read(const void *inside);
/* Code with no hooks may put a pointer in these bytes, by a store that is not counted. */
void ctx_stored_unseen(const void *begin, size_t size);

/* Uninstrumented code may keep this pointer, and follow it at any call out. */
void ctx_lend(const void *pointer);
bool ctx_is_lent(const void *address);
/* Such code may run, or has: all that is lent is taken as read. */
void ctx_take_lent_as_read(void);
/* The thread signals another, or a process, which may be running such code. */
void ctx_synchronize(void);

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
