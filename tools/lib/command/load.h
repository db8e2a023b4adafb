/* load.h: the profiles named on a command line. */
#ifndef CTX_LIB_COMMAND_LOAD_H
#define CTX_LIB_COMMAND_LOAD_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

/* The sum of at least one file, holding only one of them at a time. It fails on a bad one. */
const struct ctx_profile *ctx_load_profiles(struct ctx_arena *arena, const char *const *paths,
                                            size_t count);

/* A file to compare with `other`. An analysis of both then stays quiet in both, or in neither. */
const struct ctx_profile *ctx_load_counterpart(struct ctx_arena *arena, const char *path,
                                               const struct ctx_profile *other);

#endif
