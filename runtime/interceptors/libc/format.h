/* format.h: what printf and scanf share: parts of a directive, and the arguments that follow. */
#ifndef CTX_LIBC_FORMAT_H
#define CTX_LIBC_FORMAT_H

#include <stdarg.h>

#include "interceptors/libc/memory.h"

/* A decimal number, or 0 if there is none. It saturates. */
size_t ctx_format_number(struct ctx_text *format);
/* Skips "n$" and returns n, or returns 0 if that is not next. */
size_t ctx_format_position(struct ctx_text *format);

struct ctx_length_modifier {
  uint8_t integer_size;
  bool is_long;        /* So also a double for scanf, or a wide character. */
  bool is_long_double; /* glibc takes ll, L and q to mean the same. */
};
struct ctx_length_modifier ctx_format_length(struct ctx_text *format);

enum ctx_argument_class { CTX_ARGUMENT_WORD, CTX_ARGUMENT_DOUBLE, CTX_ARGUMENT_LONG_DOUBLE };

/* A cursor over the arguments after a format: the call's own, or a copy of its va_list. */
struct ctx_arguments {
  const struct ctx_effect *effect;
  const struct ctx_call *call;
  size_t next;
  va_list list;
};

/* In `before`: takes the va_list as read, and keeps its state, which the callee uses up, in the
 * call's note. The note's top bit is left for the caller. */
void ctx_arguments_remember(const struct ctx_effect *effect, struct ctx_call *call);
#define CTX_ARGUMENTS_SPARE_BIT (UINT64_C(1) << 63)

/* Starts, or starts again, at the first argument. */
void ctx_arguments_rewind(struct ctx_arguments *arguments);
/* The next argument; a double's bits; 0 if it is a long double or missing. */
uint64_t ctx_arguments_next(struct ctx_arguments *arguments, enum ctx_argument_class class);

#endif
