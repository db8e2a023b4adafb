/* file.h: a profile as a file. docs/profile-format.md describes the bytes. */
#ifndef CTX_PROFILE_FILE_H
#define CTX_PROFILE_FILE_H

#include "profile/profile.h"
#include "support/arena.h"

/* Writes to a descriptor, which need not be seekable. Returns 0 or an error number. */
int ctx_profile_encode(struct ctx_arena *arena, const struct ctx_profile *profile, int fd);

/* Both return null, or the cause of refusal. In a profile that they accept, every index is in
 * range, so views need no checks. It keeps no pointer into `bytes`. */
const char *ctx_profile_decode(struct ctx_arena *arena, const void *bytes, size_t size,
                               struct ctx_profile *profile);
const char *ctx_profile_read(struct ctx_arena *arena, const char *path,
                             struct ctx_profile *profile);

#endif
