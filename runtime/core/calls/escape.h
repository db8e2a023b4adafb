/* escape.h: memory that passes to uninstrumented code. call.h has the part that models use. */
#ifndef CTX_CORE_CALLS_ESCAPE_H
#define CTX_CORE_CALLS_ESCAPE_H

#include <stdbool.h>
#include <stdint.h>

/* Bit i of `pointers` is set if argument i is a pointer by its type. */
void ctx_take_arguments_as_read(const uint64_t *arguments, uint32_t count, uint64_t pointers);

/* For a pointer that a function was given by, or returns to, an uninstrumented caller. */
void ctx_take_output_as_read(uintptr_t address);

/* Whether this is in a known object that cannot fault. It asks nothing of the kernel. */
bool ctx_is_surely_readable(uintptr_t address);

#endif
