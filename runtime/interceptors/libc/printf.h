/* printf.h: what the model of printf must be told. */
#ifndef CTX_LIBC_PRINTF_H
#define CTX_LIBC_PRINTF_H

#include <stdint.h>

/* The program has given its own meaning to a conversion, or to a modifier that begins so. */
void ctx_printf_customize(uint32_t letter);

#endif
