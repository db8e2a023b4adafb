/* growing.h: memory that the kernel maps when it is touched, as it does the main stack.
 * Until then it does not count against `ulimit -v`. All of these keep errno. */
#ifndef CTX_PLATFORM_GROWING_H
#define CTX_PLATFORM_GROWING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Asks the kernel the first time, which should be at start-up. An emulator may not grow pages. */
bool ctx_pages_can_grow(void);

/* Maps a page that grows downward, by as much as `ulimit -s`, if nothing is at that address. */
bool ctx_plant_page(uintptr_t page, int access);

/* Discards whole pages and gives up nearly all their address space. A later access finds zeros, and
 * the kernel puts no other mapping among them. */
bool ctx_pages_hollow(void *pages, size_t size, int access);

/* Makes hollow pages ordinary again, and zero. */
bool ctx_pages_refill(void *pages, size_t size);

#endif
