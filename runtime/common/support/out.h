/* out.h: buffered output with no stdio, malloc, locale or errno, so safe in a signal handler. */
#ifndef CTX_COMMON_SUPPORT_OUT_H
#define CTX_COMMON_SUPPORT_OUT_H

#include "common/support/arena.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* Formats are printf's, limited to d, u, x, c, s and f, with the flags - and 0, a width, a
 * precision, and the lengths l, ll and z. The flag ' groups digits with commas. */
#define CTX_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

struct ctx_out {
  int fd;    /* If negative, output stays in the buffer, and what does not fit is dropped. */
  int error; /* The error number of the first write that failed. Later output is dropped. */
  char *buffer;
  size_t capacity, used;
  uint64_t total; /* Every byte given, written or not. */
};

static inline struct ctx_out ctx_out_to(int fd, char *buffer, size_t capacity) {
  return (struct ctx_out){.fd = fd, .buffer = buffer, .capacity = capacity};
}

void ctx_out_bytes(struct ctx_out *out, const void *bytes, size_t size);
void ctx_out_string(struct ctx_out *out, const char *string);
void ctx_out_char(struct ctx_out *out, char c);
void ctx_out_repeat(struct ctx_out *out, char c, size_t count);
CTX_PRINTF(2, 3) void ctx_out_format(struct ctx_out *out, const char *format, ...);
CTX_PRINTF(2, 0) void ctx_out_vformat(struct ctx_out *out, const char *format, va_list arguments);

/* Counts the writes that have failed, each of which may have raised a signal. */
extern _Atomic unsigned ctx_failed_writes;

/* Writes what is buffered, and returns `error`. */
int ctx_out_flush(struct ctx_out *out);

/* As snprintf. */
CTX_PRINTF(3, 4) size_t ctx_format(char *buffer, size_t size, const char *format, ...);

CTX_PRINTF(2, 3) char *ctx_arena_format(struct ctx_arena *arena, const char *format, ...);
CTX_PRINTF(2, 0)
char *ctx_arena_vformat(struct ctx_arena *arena, const char *format, va_list arguments);

/* As strerror, for the errors that files give. */
const char *ctx_error_text(int error);

#endif
