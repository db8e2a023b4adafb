#include "lib/command/load.h"

#include "lib/command/cli.h"
#include "lib/command/sum.h"
#include "lib/profile/read.h"

const struct ctx_profile *ctx_load_profiles(struct ctx_arena *arena, const char *const *paths,
                                            size_t count) {
  if (count == 1) {
    struct ctx_profile *profile = CTX_NEW(arena, struct ctx_profile, 1);
    const char *error = ctx_profile_read(arena, paths[0], profile);
    if (error)
      ctx_fail("%s: %s", paths[0], error);
    return profile;
  }
  struct ctx_sum *sum = ctx_sum_new(arena, paths, CTX_DOUBTS_WARN);
  const char *error = ctx_sum_add_files(sum, 0, count);
  if (error)
    ctx_fail("%s", error);
  return ctx_sum_finish(sum);
}

static void show_what_other_shows(const struct ctx_profile *p, const struct ctx_profile *other) {
  for (struct ctx_profile_analysis *a = p->analyses; a < p->analyses + p->analysis_count; a++) {
    const struct ctx_profile_analysis *same =
        ctx_profile_analysis_named(other, p->strings[a->name]);
    if (same && !(same->flags & CTX_ANALYSIS_QUIET))
      a->flags &= ~(uint32_t)CTX_ANALYSIS_QUIET;
  }
}

const struct ctx_profile *ctx_load_counterpart(struct ctx_arena *arena, const char *path,
                                               const struct ctx_profile *other) {
  const struct ctx_profile *profile = ctx_load_profiles(arena, &path, 1);
  show_what_other_shows(profile, other);
  show_what_other_shows(other, profile);
  return profile;
}
