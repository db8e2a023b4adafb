/* unwind.h: the machine's own stack, for the frames that have no hooks.
 * All of these are safe in a signal handler and inside malloc, and keep errno. */
#ifndef CTX_PLATFORM_UNWIND_H
#define CTX_PLATFORM_UNWIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* This thread's return addresses, innermost first, starting with the one into the caller. After a
 * signal's return address comes that of the interrupted instruction plus one, so each address less
 * one lies in its function. It stops at code that has no unwind table.
 * A frame seen before costs a few loads, and a new one a search of the tables.
 * `reached` is set to the stack pointer of the last frame. */
size_t ctx_unwind(uintptr_t *return_addresses, size_t max, uintptr_t *reached);

#ifdef __x86_64__
static inline uintptr_t ctx_return_address_at(const void *slot) {
  return (uintptr_t)*(void *const *)slot;
}

static inline size_t ctx_words_above_return(uintptr_t return_address) {
  (void)return_address;
  return 0;
}
#else
/* Without the signature that pointer authentication may have put in it. */
static inline uintptr_t ctx_return_address_at(const void *slot) {
  register uintptr_t address __asm__("x30") = (uintptr_t)*(void *const *)slot;
  __asm__("xpaclri" : "+r"(address));
  return address;
}

/* How far the frame that this address returns to reaches above its own return address. */
size_t ctx_words_above_return(uintptr_t return_address);
#endif

bool ctx_returns_to_runtime(uintptr_t return_address);

/* 0 if unknown. This searches the unwind tables. */
uintptr_t ctx_function_start(uintptr_t return_address);

/* Whether a signal handler returns here. */
bool ctx_is_signal_return(uintptr_t return_address);

/* Whether one of the nearest callers is a signal handler. */
bool ctx_is_in_signal_handler(void);

/* Forgets all frames, since other code may come to lie at their addresses. */
void ctx_unwind_flush(void);

#endif
