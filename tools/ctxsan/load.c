#include "ctxsan/load.h"

#include "ctxsan/cli.h"
#include "ctxsan/merge/sum.h"
#include "profile/file.h"
#include "support/nearest.h"

#include <string.h>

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

/* Ends with null. */
static const char **analysis_names(struct ctx_arena *arena, const struct ctx_profile *profile) {
  const char **names = CTX_NEW(arena, const char *, profile->analysis_count + 1);
  for (uint32_t i = 0; i < profile->analysis_count; i++)
    names[i] = profile->strings[profile->analyses[i].name];
  return names;
}

static void check_analysis(const char *path, const char *wanted, const char *const *names) {
  size_t count = 0;
  for (; names[count]; count++)
    if (!strcmp(names[count], wanted))
      return;
  if (!count)
    ctx_fail("%s: It has no analyses", path);
  ctx_fail("%s: It has no analysis '%s'; the nearest that was run is '%s'", path, wanted,
           ctx_nearest(wanted, strlen(wanted), names, count));
}

bool ctx_has_thread(const struct ctx_profile *profile, uint32_t thread) {
  if (thread < profile->threads)
    return true;
  for (uint32_t i = 0; i < profile->analysis_count; i++)
    for (uint32_t row = 0; row < profile->analyses[i].row_count; row++)
      if (profile->analyses[i].rows[row].thread == thread)
        return true;
  return false;
}

void ctx_fit_options(struct ctx_arena *arena, const struct ctx_profile *profile, const char *path,
                     const char *const *suppression_files, size_t count,
                     struct ctx_report_options *options) {
  const char **names = analysis_names(arena, profile);
  if (options->analysis)
    check_analysis(path, options->analysis, names);
  struct ctx_suppressions *suppressions = count ? CTX_NEW(arena, struct ctx_suppressions, 1) : NULL;
  for (size_t i = 0; i < count; i++) {
    const char *error = ctx_suppressions_load(arena, suppression_files[i], names, suppressions);
    if (error)
      ctx_fail("%s", error);
  }
  options->suppressions = suppressions;
}
