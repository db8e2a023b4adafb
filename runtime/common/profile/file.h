/* file.h: writes a profile. docs/profile-format.md describes the bytes. */
#ifndef CTX_COMMON_PROFILE_FILE_H
#define CTX_COMMON_PROFILE_FILE_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

/* Writes to a descriptor, which need not be seekable. Returns 0 or an error number. */
int ctx_profile_encode(struct ctx_arena *arena, const struct ctx_profile *profile, int fd);

#endif
