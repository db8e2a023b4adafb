/* load.h: the profiles named on a command line. */
#ifndef CTX_LIB_COMMAND_LOAD_H
#define CTX_LIB_COMMAND_LOAD_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

/* Appends `path`, or for a folder the profiles in it but `except`, which may be null. It fails if a
 * folder has none. */
void ctx_add_profile_paths(struct ctx_arena *arena, const char ***paths, size_t *count,
                           const char *path, const char *except);

/* The sum of at least one file or folder, holding only one profile at a time. It fails on a bad
 * one. */
const struct ctx_profile *ctx_load_profiles(struct ctx_arena *arena, const char *const *operands,
                                            size_t operand_count);

/* A file or folder to compare with `other`. An analysis of both then stays quiet in both, or in
 * neither. */
const struct ctx_profile *ctx_load_counterpart(struct ctx_arena *arena, const char *path,
                                               const struct ctx_profile *other);

#endif
