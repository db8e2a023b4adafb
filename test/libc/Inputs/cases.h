/* cases.h: measures what a call reads and stores in two buffers, by its dead stores.
 *
 * Each case stores every byte, makes its call, and stores every byte again. So a byte that the
 * call did not read is dead, which is the negative control, and so is each byte that it stored.
 * The program prints what it expects, and cases.py compares that with the profile. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { BUFFER_SIZE = 1024 };
_Alignas(16) char a[BUFFER_SIZE], b[BUFFER_SIZE];

#define AS(type, buffer) ((type *)(buffer))
#define WA AS(wchar_t, a)
#define WB AS(wchar_t, b)
#define SET(buffer, literal) memcpy(buffer, literal, sizeof(literal))
#define PUT(type, buffer, ...) (*AS(type, buffer) = (type){__VA_ARGS__})
#define NOTHING (void)0
#define BAD ((void *)opaque(8))

/* Keeps the optimiser from folding a call away. */
static __attribute__((noinline)) size_t opaque(size_t value) {
  volatile size_t hidden = value;
  return hidden;
}

static __attribute__((noinline)) void prime(void) {
  for (volatile char *x = a, *y = b; x < a + BUFFER_SIZE; x++, y++)
    *x = *x, *y = *y;
}

static __attribute__((noinline)) void finish(void) {
  for (volatile char *x = a, *y = b; x < a + BUFFER_SIZE; x++, y++)
    *x = 0, *y = 0;
  prime();
}

static FILE *expectations;

static __attribute__((constructor)) void open_expectations(void) {
  expectations = fopen("expected", "w");
  fprintf(expectations, "%d\n", 2 * BUFFER_SIZE);
}

static __attribute__((noinline)) void expect(int line, size_t read, size_t stored, int held) {
  if (!held) {
    fprintf(stderr, "line %d: the call misbehaved (%m)\n", line);
    exit(1);
  }
  fprintf(expectations, "%d %zu %zu\n", line, read, stored);
}

/* For use in main. The condition makes the call, and must not itself read the buffers. */
#define CASE(read, stored, setup, condition)      \
  do {                                            \
    setup;                                        \
    prime();                                      \
    volatile int held = (condition) != 0;         \
    finish();                                     \
    expect(__builtin_LINE(), read, stored, held); \
  } while (0)
