/* strings.c: the runtime's own copies of the string functions that it uses, which the build makes
 * local. A program may replace libc's with instrumented ones, and a hook must never call those. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Or the optimiser would turn a loop into a call to the function that it is in. */
#pragma clang attribute push(__attribute__((no_builtin)), apply_to = function)

typedef uint8_t block __attribute__((ext_vector_type(16), aligned(1), may_alias));
typedef bool block_flags __attribute__((ext_vector_type(16)));
enum { BLOCK = sizeof(block), WORTH_MICROCODE = 2048 };

static unsigned bits_of(block comparison) {
  return __builtin_bit_cast(uint16_t, __builtin_convertvector(comparison != 0, block_flags));
}

/* Two overlapping moves cover any size from `unit` to twice that. */
#define MOVE_ENDS(unit)                                                                            \
  if (size >= (unit)) {                                                                            \
    char head[unit], tail[unit];                                                                   \
    __builtin_memcpy_inline(head, from, unit);                                                     \
    __builtin_memcpy_inline(tail, from + size - (unit), unit);                                     \
    __builtin_memcpy_inline(to, head, unit);                                                       \
    __builtin_memcpy_inline(to + size - (unit), tail, unit);                                       \
    return;                                                                                        \
  }

__attribute__((always_inline)) static void move_short(char *to, const char *from, size_t size) {
  MOVE_ENDS(16)
  MOVE_ENDS(8)
  MOVE_ENDS(4)
  MOVE_ENDS(2)
  MOVE_ENDS(1)
}

void *memmove(void *destination, const void *source, size_t size) {
  char *to = destination;
  const char *from = source;
  if (size <= 2 * (size_t)BLOCK) {
    move_short(to, from, size);
    return to;
  }
  block head = *(const block *)from, tail = *(const block *)(from + size - BLOCK);
  if ((uintptr_t)to - (uintptr_t)from >= size)
    for (size_t at = BLOCK; at < size - BLOCK; at += BLOCK)
      *(block *)(to + at) = *(const block *)(from + at);
  else
    for (size_t end = size - BLOCK; end > BLOCK; end -= BLOCK)
      *(block *)(to + end - BLOCK) = *(const block *)(from + end - BLOCK);
  *(block *)to = head;
  *(block *)(to + size - BLOCK) = tail;
  return to;
}

#define FILL_ENDS(unit)                                                                            \
  if (size >= (unit)) {                                                                            \
    __builtin_memset_inline(to, byte, unit);                                                       \
    __builtin_memset_inline(to + size - (unit), byte, unit);                                       \
    return destination;                                                                            \
  }

void *memset(void *destination, int byte, size_t size) {
  char *to = destination;
#ifdef __x86_64__
  if (size >= WORTH_MICROCODE) {
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
    return destination;
  }
#endif
#pragma nounroll
  for (; size > 128; to += 64, size -= 64)
    __builtin_memset_inline(to, byte, 64);
  if (size >= 16) {
    FILL_ENDS(64)
    FILL_ENDS(32)
    FILL_ENDS(16)
  }
  FILL_ENDS(8)
  FILL_ENDS(4)
  FILL_ENDS(2)
  FILL_ENDS(1)
  return destination;
}

int memcmp(const void *first, const void *second, size_t size) {
  const uint8_t *a = first, *b = second;
  size_t at = 0;
  while (size - at >= BLOCK && !bits_of(*(const block *)(a + at) ^ *(const block *)(b + at)))
    at += BLOCK;
  for (; at < size; at++)
    if (a[at] != b[at])
      return a[at] - b[at];
  return 0;
}

/* The offset of the first byte that is `one` or `other`; `most` if none comes before that.
 * An aligned block never reaches into a page that the bytes do not. */
__attribute__((always_inline)) static size_t find(const void *bytes, uint8_t one, uint8_t other,
                                                  size_t most) {
  for (size_t at = 0; at < most;) {
    uintptr_t address = (uintptr_t)bytes + at, skipped = address % BLOCK;
    block read = *(const block *)(address - skipped);
    unsigned found = bits_of((block)((read == one) | (read == other))) >> skipped;
    if (found) {
      at += __builtin_ctz(found);
      return at < most ? at : most;
    }
    at += BLOCK - skipped;
  }
  return most;
}

size_t strlen(const char *text) { return find(text, 0, 0, SIZE_MAX); }
size_t strnlen(const char *text, size_t most) { return find(text, 0, 0, most); }

void *memchr(const void *bytes, int byte, size_t size) {
  size_t at = find(bytes, byte, byte, size);
  return at < size ? (char *)bytes + at : NULL;
}

char *strchr(const char *text, int byte) {
  text += find(text, byte, 0, SIZE_MAX);
  return *text == (char)byte ? (char *)text : NULL;
}

char *strrchr(const char *text, int byte) {
  for (size_t at = strlen(text) + 1; at-- > 0;)
    if (text[at] == (char)byte)
      return (char *)text + at;
  return NULL;
}

char *strcpy(char *to, const char *from) { return memmove(to, from, strlen(from) + 1); }

int strncmp(const char *a, const char *b, size_t most) {
  for (size_t at = 0; at < most; at++)
    if (a[at] != b[at] || !a[at])
      return (uint8_t)a[at] - (uint8_t)b[at];
  return 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }

static size_t span(const char *text, const char *set, bool inside) {
  bool is_member[256] = {!inside};
  for (; *set; set++)
    is_member[(uint8_t)*set] = true;
  size_t length = 0;
  while (is_member[(uint8_t)text[length]] == inside)
    length++;
  return length;
}

size_t strspn(const char *text, const char *set) { return span(text, set, true); }
size_t strcspn(const char *text, const char *set) { return span(text, set, false); }

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

/* Rabin and Karp's search, so that repetitive text does not take quadratic time. */
static void *search(const uint8_t *text, size_t size, bool ends_at_zero, const uint8_t *wanted,
                    size_t length) {
  enum { BASE = 16777619 };
  uint64_t goal = 0, hash = 0, weight = 1;
  for (size_t i = 0; i < length; i++, weight *= BASE)
    goal = goal * BASE + wanted[i];
  for (size_t end = 0;; end++) {
    if (hash == goal && end >= length && !memcmp(text + end - length, wanted, length))
      return (void *)(text + end - length);
    if (end == size || (ends_at_zero && !text[end]))
      return NULL;
    hash = hash * BASE + text[end] - (end >= length ? weight * text[end - length] : 0);
  }
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t length) {
  return search(bytes, size, false, wanted, length);
}

char *strstr(const char *text, const char *wanted) {
  return search((const uint8_t *)text, SIZE_MAX, true, (const uint8_t *)wanted, strlen(wanted));
}

#pragma clang attribute pop

void *memcpy(void *to, const void *from, size_t size) __attribute__((alias("memmove")));
int bcmp(const void *first, const void *second, size_t size) __attribute__((alias("memcmp")));
