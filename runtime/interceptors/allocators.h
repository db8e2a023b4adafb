/* allocators.h: the functions that begin and end heap blocks and mappings.
 *
 * Interceptors see every caller, but not a program's own malloc, nor any when a host loads us with
 * dlopen. Models (core/calls/call.h) see those, but only from instrumented code. So there are both,
 * and an event that both report counts once. */
#ifndef CTX_INTERCEPTORS_ALLOCATORS_H
#define CTX_INTERCEPTORS_ALLOCATORS_H

#include <stdbool.h>
#include <stdint.h>

void ctx_allocators_init(void);

/* Under a limit on address space, shadow memory may be why an allocation of this size failed.
 * Returns whether it is worth trying again. */
bool ctx_made_room(uint64_t size);

/* For a bare system call, which no interceptor sees. */
const struct ctx_model *ctx_mapping_model(const char *symbol);

/* System V's shared memory. */
void ctx_segment_attached(int id, void *segment);
void ctx_segment_detaching(const void *segment);

/* Whether the process's calls reach the interceptors. */
extern bool ctx_heap_is_intercepted, ctx_mappings_are_intercepted;

#endif
