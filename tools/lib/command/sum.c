#include "lib/command/sum.h"

#include "common/support/out.h"
#include "lib/command/progress.h"
#include "lib/profile/merge.h"
#include "lib/profile/read.h"

struct ctx_sum *ctx_sum_new(struct ctx_arena *arena, const char *const *paths,
                            enum ctx_doubts doubts) {
  struct ctx_sum *sum = CTX_NEW(arena, struct ctx_sum, 1);
  ctx_builder_init(&sum->builder, arena);
  sum->agreement = (struct ctx_agreement){.arena = arena, .paths = paths, .doubts = doubts};
  return sum;
}

static const char *blame(const struct ctx_sum *sum, size_t input, const char *cause) {
  return ctx_arena_format(sum->builder.arena, "%s: %s", sum->agreement.paths[input], cause);
}

const char *ctx_sum_add(struct ctx_sum *sum, struct ctx_arena *scratch, size_t input,
                        const struct ctx_profile *profile) {
  const char *error = ctx_agreement_check(&sum->agreement, scratch, profile, input);
  if (error)
    return error;
  error = ctx_builder_merge(&sum->builder, profile, !sum->has_begun);
  if (error)
    return blame(sum, input, error);
  sum->has_begun = true;
  ctx_spreads_add(&sum->spreads, &sum->builder, scratch, profile);
  return NULL;
}

/* With no bytes, it reads the input's file. */
static const char *add(struct ctx_sum *sum, struct ctx_arena *scratch, size_t input,
                       const void *bytes, size_t size) {
  if (_setjmp(scratch->exhausted))
    return blame(sum, input, "Not enough memory to read it");
  struct ctx_profile profile;
  const char *error = bytes ? ctx_profile_decode(scratch, bytes, size, &profile)
                            : ctx_profile_read(scratch, sum->agreement.paths[input], &profile);
  return error ? blame(sum, input, error) : ctx_sum_add(sum, scratch, input, &profile);
}

const char *ctx_sum_add_bytes(struct ctx_sum *sum, size_t input, const void *bytes, size_t size) {
  struct ctx_arena scratch = {0};
  const char *error = add(sum, &scratch, input, bytes, size);
  ctx_arena_free(&scratch);
  return error;
}

const char *ctx_sum_add_files(struct ctx_sum *sum, size_t first, size_t end) {
  const char *error = NULL;
  for (size_t input = first; input < end && !error; input++) {
    ctx_progress("reading profiles", input - first, end - first);
    error = ctx_sum_add_bytes(sum, input, NULL, 0);
  }
  ctx_progress_end();
  return error;
}

const struct ctx_profile *ctx_sum_finish(struct ctx_sum *sum) {
  ctx_agreement_record(&sum->agreement, &sum->builder);
  ctx_spreads_finish(&sum->spreads, &sum->builder);
  return ctx_builder_finish(&sum->builder);
}
