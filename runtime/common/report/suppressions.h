/* suppressions.h: rules that hide known findings. docs/reports.md gives their syntax. */
#ifndef CTX_COMMON_REPORT_SUPPRESSIONS_H
#define CTX_COMMON_REPORT_SUPPRESSIONS_H

#include "common/profile/profile.h"
#include "common/support/arena.h"
#include "common/support/text.h"

#include <stdbool.h>
#include <stdint.h>

struct ctx_suppression {
  const char *analysis;  /* A glob. */
  const char *pattern;   /* A glob. */
  uint32_t line;         /* In the file; 0 for any. */
  bool functions, files; /* What the pattern is tried on. */
  const char *path;      /* Of the file that has the rule, or null. */
  uint32_t path_line;
  const char *written; /* The pattern as it stands there, with its analysis. */
};

struct ctx_suppressions {
  struct ctx_suppression *rules;
  uint32_t count;
};

/* Adds a file's rules to `suppressions`, which starts zeroed. A rule may name a built-in analysis,
 * or one of `other_analyses`: a list that ends with null, or null.
 * Returns null, or a printable message of one line that begins with the path. */
const char *ctx_suppressions_load(struct ctx_arena *arena, const char *path,
                                  const char *const *other_analyses,
                                  struct ctx_suppressions *suppressions);

/* The same for text in memory. The message begins with the line's number. */
const char *ctx_suppressions_parse(struct ctx_arena *arena, struct ctx_text *text,
                                   const char *const *other_analyses,
                                   struct ctx_suppressions *suppressions);

/* For each context, whether some frame of its path matches a rule for that analysis. Null if no
 * rule is for it. */
bool *ctx_suppressed_contexts(struct ctx_arena *arena, const struct ctx_suppressions *suppressions,
                              const struct ctx_profile *profile, const char *analysis);

/* Sets `is_used` for each rule of that analysis that matches a frame of one of the `paths`. That
 * has a flag for each context, to which their callers are added. */
void ctx_suppressions_find_used(struct ctx_arena *arena,
                                const struct ctx_suppressions *suppressions,
                                const struct ctx_profile *profile, const char *analysis,
                                bool *paths, bool *is_used);

#endif
