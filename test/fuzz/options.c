/* CTXSAN_OPTIONS. sanitizer_common's parser dies on bad syntax, so whatever we accept must come
 * out as plain name="value" pairs; and each value must be safe to read. */
#include "core/options/syntax.c"

#include <assert.h>

static struct ctx_arena arena;

static void set_each(const char *normal) {
  struct ctx_options options = {0};
  while (*normal) {
    size_t length = strcspn(normal, "="), option;
    assert(!choose(&arena, "option", normal, length, ctx_option_names, CTX_OPTION_COUNT, &option));
    const char *open = normal + length + 1, *close = strchr(open + 1, *open);
    assert(is_quote(*open) && close && close[1] == ' ');
    if (ctx_options_set(&arena, &options, (enum ctx_option_index)option,
                        ctx_arena_string(&arena, open + 1, (size_t)(close - open - 1))))
      return;
    assert(options.fp_tolerance >= 0 && options.fp_tolerance <= 1);
    normal = close + 2;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *normal;
  if (!_setjmp(arena.exhausted) &&
      !ctx_options_normalize(&arena, ctx_arena_string(&arena, (const char *)data, size), &normal))
    set_each(normal);
  ctx_arena_free(&arena);
  return 0;
}
