/* utf16.h: converts UTF-16 with iconv. */
#ifndef CTX_COMMON_SUPPORT_UTF16_H
#define CTX_COMMON_SUPPORT_UTF16_H

#include "common/support/arena.h"

#include <stdbool.h>

/* Replaces `*bytes` and `*size` with UTF-8. Returns null, or the cause of failure. */
const char *ctx_utf16_to_utf8(struct ctx_arena *arena, bool big_endian, const char **bytes,
                              size_t *size);

#endif
