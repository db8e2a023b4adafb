/* peek.h: memory that may not be readable. Both are safe in a signal handler and keep errno. */
#ifndef CTX_PLATFORM_PEEK_H
#define CTX_PLATFORM_PEEK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool ctx_page_is_readable(uintptr_t address);

/* Copies it if all of it can be read. No other thread may unmap it meanwhile. */
bool ctx_peek(void *to, const void *from, size_t size);

#endif
