#include "ctxsan/load.h"

#include "ctxsan/cli.h"
#include "profile/file.h"
#include "profile/merge.h"

static void add_file(struct ctx_builder *sum, const char *path, bool first) {
  struct ctx_arena arena = {0};
  if (_setjmp(arena.exhausted))
    ctx_fail("%s: Not enough memory to read it", path);
  struct ctx_profile profile;
  const char *error = ctx_profile_read(&arena, path, &profile);
  if (error || (error = ctx_builder_merge(sum, &profile, first)))
    ctx_fail("%s: %s", path, error);
  ctx_arena_free(&arena);
}

const struct ctx_profile *ctx_load_profiles(struct ctx_arena *arena, const char *const *paths,
                                            size_t count) {
  if (count == 1) {
    struct ctx_profile *profile = CTX_NEW(arena, struct ctx_profile, 1);
    const char *error = ctx_profile_read(arena, paths[0], profile);
    if (error)
      ctx_fail("%s: %s", paths[0], error);
    return profile;
  }
  struct ctx_builder *sum = CTX_NEW(arena, struct ctx_builder, 1);
  ctx_builder_init(sum, arena);
  for (size_t i = 0; i < count; i++)
    add_file(sum, paths[i], i == 0);
  return ctx_builder_finish(sum);
}
