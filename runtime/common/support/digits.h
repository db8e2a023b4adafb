/* digits.h: reads a number that CtxSan or the kernel wrote, and that needs no check. */
#ifndef CTX_COMMON_SUPPORT_DIGITS_H
#define CTX_COMMON_SUPPORT_DIGITS_H

#include <stdint.h>

/* Moves past the digits, of which there may be none. */
static inline uint64_t ctx_take_digits(const char **text) {
  uint64_t number = 0;
  for (; **text >= '0' && **text <= '9'; ++*text)
    number = number * 10 + (uint64_t)(**text - '0');
  return number;
}

/* The same, and past the separator if that follows. */
static inline uint64_t ctx_take_field(const char **text, char separator) {
  uint64_t number = ctx_take_digits(text);
  *text += **text == separator;
  return number;
}

#endif
