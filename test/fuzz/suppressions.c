/* The suppression parser and matcher. An input is a file of rules. Its lines also serve as the
 * names of the functions and files that the rules are tried on. */
#include "common/report/suppressions.h"
#include "common/profile/builder.h"
#include "common/support/escape.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES = 8, LONGEST_NAME = 200 };

static struct ctx_arena arena;

static void match(const struct ctx_suppressions *suppressions, const char *names) {
  struct ctx_builder builder;
  ctx_builder_init(&builder, &arena);
  for (uint32_t line = 1; line <= NAMES && *names; line++) {
    size_t length = strcspn(names, "\n");
    uint32_t name =
        ctx_builder_substring(&builder, names, length < LONGEST_NAME ? length : LONGEST_NAME);
    uint32_t function = ctx_builder_function(&builder, (struct ctx_profile_function){.name = name});
    ctx_builder_context(
        &builder, (struct ctx_profile_context){.function = function, .file = name, .line = line});
    names += length + !!names[length];
  }
  const bool *hidden =
      ctx_suppressed_contexts(&arena, suppressions, &builder.profile, "dead-store");
  assert(!hidden || !hidden[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (_setjmp(arena.exhausted))
    abort();
  struct ctx_text text;
  if (!ctx_text_decode(&arena, (const char *)data, size, &text)) {
    struct ctx_suppressions suppressions = {0};
    const char *error = ctx_suppressions_parse(&arena, &text, NULL, &suppressions);
    assert(!error || !strcmp(ctx_printable(&arena, error), error));
    match(&suppressions, ctx_arena_string(&arena, (const char *)data, size));
  }
  ctx_arena_free(&arena);
  return 0;
}
