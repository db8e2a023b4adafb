/* text.h: reading a list of lines as people save it: UTF-8 or UTF-16, with or without a byte-order
 * mark, any line ending, blank lines, indentation, typographic quotes and # comments. */
#ifndef CTX_COMMON_SUPPORT_TEXT_H
#define CTX_COMMON_SUPPORT_TEXT_H

#include "common/support/arena.h"

enum { CTX_TEXT_LIMIT = 16 << 20 };

struct ctx_text {
  char *next;
  unsigned line; /* The number of the line last returned, from 1. */
};

/* Both return null, or the cause of failure. */
const char *ctx_text_read(struct ctx_arena *arena, const char *path, struct ctx_text *text);
const char *ctx_text_decode(struct ctx_arena *arena, const char *bytes, size_t size,
                            struct ctx_text *text);

/* The next line that says something, trimmed and without its comment; null at the end. A comment
 * starts with a # that begins the line, or that follows a space outside quotes. */
char *ctx_text_line(struct ctx_text *text);

/* Strips, in place, the spaces around a word and then one pair of quotes. */
char *ctx_text_unquote(char *word);

#endif
