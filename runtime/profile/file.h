/* file.h: writes a profile. docs/profile-format.md describes the bytes. */
#ifndef CTX_PROFILE_FILE_H
#define CTX_PROFILE_FILE_H

#include "profile/profile.h"
#include "support/arena.h"

/* Writes to a descriptor, which need not be seekable. Returns 0 or an error number. */
int ctx_profile_encode(struct ctx_arena *arena, const struct ctx_profile *profile, int fd);

#endif
