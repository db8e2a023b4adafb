/* escape.h: names, paths and source lines may hold any bytes. These keep them text. */
#ifndef CTX_COMMON_SUPPORT_ESCAPE_H
#define CTX_COMMON_SUPPORT_ESCAPE_H

#include "common/support/out.h"

#include <stdbool.h>

/* Writes control characters, direction overrides and invalid UTF-8 as \xNN, and the rest as it
 * is. Returns the terminal columns used. */
size_t ctx_out_printable(struct ctx_out *out, const char *text, size_t length);

/* The same, as a string. */
const char *ctx_printable(struct ctx_arena *arena, const char *text);

enum { CTX_INVALID_UTF8 = 0x110000 };

/* Returns the size of the character at `text`. An invalid byte is a character alone. */
size_t ctx_next_character(const char *text, size_t length, uint32_t *character);
bool ctx_is_printable(uint32_t character);

#endif
