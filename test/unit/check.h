/* check.h: assertions that say what they got. */
#ifndef CTX_TEST_CHECK_H
#define CTX_TEST_CHECK_H

#include "common/support/arena.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)

static inline void check_text(const char *actual, const char *expected, const char *file,
                              int line) {
  if (actual && !strcmp(actual, expected))
    return;
  fprintf(stderr, "%s:%d: expected [%s], got [%s]\n", file, line, expected,
          actual ? actual : "null");
  abort();
}

/* Defines main, which gives an arena to the body that follows. */
#define MAIN_WITH_ARENA(arena)                                                                     \
  static void run(struct ctx_arena *);                                                             \
  int main(void) {                                                                                 \
    static struct ctx_arena memory;                                                                \
    if (_setjmp(memory.exhausted))                                                                 \
      abort();                                                                                     \
    run(&memory);                                                                                  \
    ctx_arena_free(&memory);                                                                       \
  }                                                                                                \
  static void run(struct ctx_arena *arena)

#endif
