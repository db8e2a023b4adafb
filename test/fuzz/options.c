/* CTXSAN_OPTIONS: any text is refused, or gives values that are safe to read. */
#include "lifecycle/options/syntax.c"

#include <assert.h>

static struct ctx_arena arena;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static struct ctx_options options;
  options = (struct ctx_options){0};
  if (!_setjmp(arena.exhausted) &&
      !ctx_options_parse(&arena, ctx_arena_string(&arena, (const char *)data, size), &options))
    assert(options.fp_tolerance >= 0 && options.fp_tolerance <= 1);
  ctx_arena_free(&arena);
  return 0;
}
