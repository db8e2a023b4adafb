/* memory.h: reading the program's memory: strings of either width, and pointers that may be bad. */
#ifndef CTX_LIBC_MEMORY_H
#define CTX_LIBC_MEMORY_H

#include <string.h>
#include <wchar.h>

#include "common/support/pages.h"
#include "interceptors/libc/effect.h"

/* No page is smaller, so one readable byte vouches for the rest of its block. */
enum { CTX_BLOCK = CTX_SMALLEST_PAGE };

/* A position in a string of char or of wchar_t. */
struct ctx_text {
  const char *at;
  size_t unit;
};

/* The string that an effect is at. */
static inline struct ctx_text ctx_text_of(const struct ctx_effect *effect,
                                          const struct ctx_call *call) {
  return (struct ctx_text){(const char *)call->args[effect->at - 1], effect->size};
}

static inline uint32_t ctx_text_at(struct ctx_text text, size_t index) {
  return text.unit == 1 ? (unsigned char)text.at[index]
                        : (uint32_t)((const wchar_t *)text.at)[index];
}

static inline uint32_t ctx_text_peek(const struct ctx_text *text) { return ctx_text_at(*text, 0); }

static inline uint32_t ctx_text_next(struct ctx_text *text) {
  uint32_t character = ctx_text_peek(text);
  text->at += text->unit;
  return character;
}

static inline bool ctx_text_skip(struct ctx_text *text, uint32_t character) {
  if (ctx_text_peek(text) != character)
    return false;
  text->at += text->unit;
  return true;
}

static inline bool ctx_is_one_of(uint32_t character, struct ctx_text set) {
  for (uint32_t member; (member = ctx_text_next(&set));)
    if (member == character)
      return true;
  return false;
}

static inline bool ctx_text_skip_any(struct ctx_text *text, const char *set) {
  return ctx_is_one_of(ctx_text_peek(text), (struct ctx_text){set, 1}) && ctx_text_next(text);
}

/* The units before the terminator, and at most `limit`. */
static inline size_t ctx_string_length(const void *string, size_t unit, size_t limit) {
  if (unit == 1 && limit == SIZE_MAX)
    return strlen(string);
  size_t length = 0;
  while (length < limit && ctx_text_at((struct ctx_text){string, unit}, length))
    length++;
  return length;
}

/* The bytes through the terminator, of at most `limit` units. */
static inline size_t ctx_string_size(const void *string, size_t unit, size_t limit) {
  return ctx_min(ctx_string_length(string, unit, limit) + 1, limit) * unit;
}

static inline void ctx_load_string(const struct ctx_call *call, const void *string, size_t unit) {
  ctx_call_load(call, string, ctx_string_size(string, unit, SIZE_MAX));
}

/* Remembers the last block found readable, so that a walk checks each block once. Starts zeroed. */
struct ctx_probe {
  uintptr_t block_end;
};

/* How many of these bytes, from the first, can be read. */
size_t ctx_probe_range(struct ctx_probe *probe, const void *begin, size_t size);
/* As ctx_string_size, but it ends early where memory does. */
size_t ctx_probe_string(struct ctx_probe *probe, const void *string, size_t unit, size_t limit);

static inline bool ctx_is_readable(const void *begin, size_t size) {
  return ctx_probe_range(&(struct ctx_probe){0}, begin, size) == size;
}

/* Loads the range and returns true if it is all readable; else takes as read what is. */
bool ctx_try_load(const struct ctx_call *call, const void *begin, size_t size);
void ctx_try_take_string(const void *string, size_t unit, size_t limit);

/* For bytes that are loaded after a call. By then another thread may have seen the output and
 * rightly stored to them again, so if there is one they are taken as read beforehand. */
void ctx_take_if_threaded(const void *begin, size_t size);

#endif
