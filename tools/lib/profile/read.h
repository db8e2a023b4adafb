/* read.h: reads a profile's file. docs/profile-format.md describes the bytes.
 * Each function returns null, or the cause of refusal. */
#ifndef CTX_LIB_PROFILE_READ_H
#define CTX_LIB_PROFILE_READ_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

/* In a profile that these accept, every index is in range, so views need no checks. It keeps no
 * pointer into `bytes`. */
const char *ctx_profile_decode(struct ctx_arena *arena, const void *bytes, size_t size,
                               struct ctx_profile *profile);
const char *ctx_profile_read(struct ctx_arena *arena, const char *path,
                             struct ctx_profile *profile);

/* What lies between the header and the checksum. */
const char *ctx_sections_decode(struct ctx_arena *arena, const unsigned char *bytes, size_t size,
                                struct ctx_profile *profile);

#endif
