/* demangler.h: the parser that the languages of demangle.h share. After a failure it reads and
 * writes nothing more. */
#ifndef CTX_COMMON_SUPPORT_DEMANGLER_H
#define CTX_COMMON_SUPPORT_DEMANGLER_H

#include "common/support/demangle.h"
#include "common/support/starts.h"

#include <string.h>

enum { MOST_DEPTH = 64, MOST_STEPS = 1 << 14 };

struct parser {
  const char *start, *at;
  char *name;
  size_t length;
  unsigned muted, depth, steps;
  bool failed;
};

static inline void put_some(struct parser *p, const char *text, size_t length) {
  if (p->muted)
    return;
  p->failed |= p->length + length >= CTX_DEMANGLED_SIZE;
  if (p->failed)
    return;
  memcpy(p->name + p->length, text, length);
  p->length += length;
}

static inline void put(struct parser *p, const char *text) { put_some(p, text, strlen(text)); }
static inline bool is_in(char c, char first, char last) { return c >= first && c <= last; }

static inline bool eat(struct parser *p, const char *text) {
  bool found = !p->failed && ctx_starts_with(p->at, text);
  p->at += found ? strlen(text) : 0;
  return found;
}

static inline char next(struct parser *p) {
  p->failed |= !*p->at;
  return p->failed ? '\0' : *p->at++;
}

/* A decimal length, which that many characters must follow. */
static inline size_t length_of(struct parser *p, const char *separator) {
  size_t length = 0;
  p->failed |= !is_in(*p->at, '0', '9');
  if (!eat(p, "0"))
    while (is_in(*p->at, '0', '9') && length < MOST_STEPS)
      length = 10 * length + (size_t)(*p->at++ - '0');
  eat(p, separator);
  p->failed |= strnlen(p->at, length) < length;
  return p->failed ? 0 : length;
}

static inline void skip(struct parser *p, void (*what)(struct parser *)) {
  p->muted++;
  what(p);
  p->muted--;
}

/* Reads what follows "_D". */
void ctx_demangle_d(struct parser *p);

#endif
