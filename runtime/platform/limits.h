/* limits.h: the program's room in memory, which instrumentation must not take from it.
 * All of these keep errno. */
#ifndef CTX_PLATFORM_LIMITS_H
#define CTX_PLATFORM_LIMITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CTX_UNLIMITED UINT64_MAX

/* In bytes: the limit that `ulimit -v` sets, and what counts against it (0 if unknown). */
uint64_t ctx_address_space_limit(void);
uint64_t ctx_address_space_used(void);

/* The same for `ulimit -s`. */
uint64_t ctx_stack_limit(void);

/* Instrumented frames are larger. This is the stack for code that natively has `size` bytes. */
size_t ctx_enlarged_stack(size_t size);

/* Lets the main stack grow to that size, for its present limit, which stays as it is. */
void ctx_enlarge_main_stack(void);

/* The stack of a new thread ends at `top`, and was enlarged from `size`. Its extra room comes to
 * take address space only as it is used. */
void ctx_hollow_stack(uintptr_t top, size_t size);

#endif
