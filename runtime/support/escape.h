/* escape.h: names, paths and source lines may hold any bytes. These keep them text. */
#ifndef CTX_SUPPORT_ESCAPE_H
#define CTX_SUPPORT_ESCAPE_H

#include "support/out.h"

/* Writes control characters, direction overrides and invalid UTF-8 as \xNN, and the rest as it
 * is. Returns the terminal columns used. */
size_t ctx_out_printable(struct ctx_out *out, const char *text, size_t length);

/* The same, as a string. */
const char *ctx_printable(struct ctx_arena *arena, const char *text);

/* A JSON string, quotes included. A byte of invalid UTF-8 becomes U+FFFD. */
void ctx_out_json_string(struct ctx_out *out, const char *text);

#endif
