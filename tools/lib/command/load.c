#include "lib/command/load.h"

#include "lib/command/cli.h"
#include "lib/command/sum.h"
#include "lib/process/process.h"
#include "lib/profile/read.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static int is_profile(const struct dirent *entry) {
  const char *ending = strrchr(entry->d_name, '.');
  return ending && !strcmp(ending, ".prof") && entry->d_type != DT_DIR;
}

void ctx_add_profile_paths(struct ctx_arena *arena, const char ***paths, size_t *count,
                           const char *path, const char *except) {
  struct dirent **entries;
  int entry_count = scandir(path, &entries, is_profile, versionsort);
  if (entry_count < 0) { /* Reading it will say what is wrong, if it is no file either. */
    *CTX_PUSH(arena, *paths, *count) = ctx_arena_string(arena, path, strlen(path));
    return;
  }
  size_t before = *count;
  const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
  for (int i = 0; i < entry_count; i++) {
    const char *inside = ctx_arena_format(arena, "%s%s%s", path, slash, entries[i]->d_name);
    if (!except || !ctx_same_file(inside, except))
      *CTX_PUSH(arena, *paths, *count) = inside;
    free(entries[i]);
  }
  free((void *)entries);
  if (*count == before)
    ctx_fail("%s: It holds no .prof file", path);
}

const struct ctx_profile *ctx_load_profiles(struct ctx_arena *arena, const char *const *operands,
                                            size_t operand_count) {
  const char **paths = NULL;
  size_t count = 0;
  for (size_t i = 0; i < operand_count; i++)
    ctx_add_profile_paths(arena, &paths, &count, operands[i], NULL);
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
