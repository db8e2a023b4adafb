/* read.c: checks a file's header and checksum, before its sections are decoded. */
#include "lib/profile/read.h"

#include "common/profile/format.h"
#include "common/support/input.h"
#include "common/support/out.h"

#include <string.h>

static uint64_t fixed_at(const unsigned char *bytes, size_t size) {
  uint64_t value = 0;
  while (size--)
    value = value << 8 | bytes[size];
  return value;
}

/* Needs only the first `available` bytes of a file of `size`. */
static const char *check_header(struct ctx_arena *arena, const unsigned char *bytes,
                                size_t available, size_t size) {
  if (!available)
    return "Not a CtxSan profile: the file is empty";
  if (memcmp(bytes, CTX_FILE_MAGIC,
             available < CTX_FILE_VERSION_OFFSET ? available : CTX_FILE_VERSION_OFFSET))
    return "Not a CtxSan profile";
  if (available < CTX_FILE_HEADER_SIZE || size < CTX_FILE_HEADER_SIZE + CTX_FILE_CHECKSUM_SIZE)
    return "Truncated profile: it ends within its header";
  uint64_t version = fixed_at(bytes + CTX_FILE_VERSION_OFFSET, sizeof(uint32_t));
  uint64_t stated = fixed_at(bytes + CTX_FILE_SIZE_OFFSET, sizeof(uint64_t));
  if (version > CTX_FILE_VERSION)
    return ctx_arena_format(arena,
                            "Profile from a newer CtxSan: its format version is %lu, and this "
                            "release reads up to %d",
                            version, CTX_FILE_VERSION);
  if (!version)
    return "Corrupt profile: its format version is 0";
  if (size != stated)
    return ctx_arena_format(arena, "%s profile: it has %zu bytes, and its header says %lu",
                            size < stated ? "Truncated" : "Corrupt", size, stated);
  if (size > (uint64_t)CTX_FILE_MAX_GIB << 30)
    return ctx_arena_format(arena, "Profile larger than the limit of %d GiB", CTX_FILE_MAX_GIB);
  return NULL;
}

const char *ctx_profile_decode(struct ctx_arena *arena, const void *bytes, size_t size,
                               struct ctx_profile *profile) {
  const unsigned char *file = bytes;
  const char *error = check_header(arena, file, size, size);
  if (error)
    return error;
  size -= CTX_FILE_CHECKSUM_SIZE;
  struct ctx_checksum *checksum = ctx_checksum_new(arena);
  ctx_checksum_add(checksum, file, size);
  if (checksum->value != fixed_at(file + size, CTX_FILE_CHECKSUM_SIZE))
    return "Corrupt profile: its checksum is wrong";
  return ctx_sections_decode(arena, file + CTX_FILE_HEADER_SIZE, size - CTX_FILE_HEADER_SIZE,
                             profile);
}

const char *ctx_profile_read(struct ctx_arena *arena, const char *path,
                             struct ctx_profile *profile) {
  /* The header comes first, so that a huge foreign file is refused unread. */
  struct ctx_input input;
  const char *error = ctx_input_read(arena, path, CTX_FILE_HEADER_SIZE, &input);
  if (!error)
    error = check_header(arena, (const unsigned char *)input.bytes, input.size, input.file_size);
  if (!error)
    error = ctx_input_read(arena, path, input.file_size, &input);
  if (error)
    return error;
  error = ctx_profile_decode(arena, input.bytes, input.size, profile);
  ctx_arena_release(arena, input.bytes, input.size + 1, 1);
  return error;
}
