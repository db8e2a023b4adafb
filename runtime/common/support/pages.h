/* pages.h: memory straight from the kernel. No call here uses malloc, reaches an interceptor or
 * changes errno, so all are safe in a signal handler and inside the program's allocator. */
#ifndef CTX_COMMON_SUPPORT_PAGES_H
#define CTX_COMMON_SUPPORT_PAGES_H

#include <stddef.h>

#define CTX_SMALLEST_PAGE 4096

/* Zeroed memory that costs nothing until it is touched; null if there is none. */
void *ctx_pages_map(size_t size);
/* The same, away from the program's mappings, which then stay as close together as they would. */
void *ctx_pages_map_apart(size_t size);
void ctx_pages_unmap(void *pages, size_t size);

/* Gives whole pages back to the system. They stay mapped, and read as zero. */
void ctx_pages_release(void *pages, size_t size);

#endif
