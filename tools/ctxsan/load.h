/* load.h: the profiles named on a command line. */
#ifndef CTX_CTXSAN_LOAD_H
#define CTX_CTXSAN_LOAD_H

#include "report/report.h"

/* The sum of at least one file, holding only one of them at a time. It fails on a bad one. */
const struct ctx_profile *ctx_load_profiles(struct ctx_arena *arena, const char *const *paths,
                                            size_t count);

/* A file to compare with `other`. An analysis of both then stays quiet in both, or in neither. */
const struct ctx_profile *ctx_load_counterpart(struct ctx_arena *arena, const char *path,
                                               const struct ctx_profile *other);

bool ctx_has_thread(const struct ctx_profile *profile, uint32_t thread);

/* Fails, naming `path`, unless the profile has the analysis that the options ask for. Then gives
 * the options the rules in those files. */
void ctx_fit_options(struct ctx_arena *arena, const struct ctx_profile *profile, const char *path,
                     const char *const *suppression_files, size_t count,
                     struct ctx_report_options *options);

#endif
