/* layout.h: the address space. Shadow memory is found through a table, so where the kernel puts
 * things does not matter; only how many bits an address has. */
#ifndef CTX_PLATFORM_LAYOUT_H
#define CTX_PLATFORM_LAYOUT_H

#include "common/support/pages.h"
#include "ctxsan/abi.h"

#define CTX_ADDRESS_BITS CTXSAN_ADDRESS_BITS

#ifdef __x86_64__
#define CTX_ADDRESS_TAGS 0
#define CTX_LARGEST_PAGE CTX_SMALLEST_PAGE
#define CTX_PAGE CTX_SMALLEST_PAGE
#else
#include <sys/auxv.h>
#define CTX_ADDRESS_TAGS 1 /* The processor ignores the top byte. */
#define CTX_LARGEST_PAGE 65536
#define CTX_PAGE getauxval(AT_PAGESZ)
#endif

#endif
