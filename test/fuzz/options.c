/* CTXSAN_OPTIONS: any text is refused, or gives values that are safe to read. */
#include "lifecycle/options/syntax.c"

#include <assert.h>

static struct ctx_arena arena;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static struct ctx_option_table table;
  table = (struct ctx_option_table){0};
  if (!_setjmp(arena.exhausted)) {
    const char *text = ctx_arena_string(&arena, (const char *)data, size);
    ctx_options_declare_built_in(&arena, &table);
    const union ctx_option_value *tolerance = &ctx_option_named(&table, "fp_tolerance")->value;
    if (!ctx_options_parse(&arena, text, &table, true) &&
        !ctx_options_parse(&arena, text, &table, false))
      assert(tolerance->fraction >= 0 && tolerance->fraction <= 1);
  }
  ctx_arena_free(&arena);
  return 0;
}
