/* format.h: what the encoder and the decoder agree on. docs/profile-format.md describes it. */
#ifndef CTX_COMMON_PROFILE_FORMAT_H
#define CTX_COMMON_PROFILE_FORMAT_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

#include <stdint.h>

#define CTX_FILE_MAGIC "\211CTXSAN\n"

enum {
  /* Raise it only for a change that older readers cannot skip, and keep reading the old. */
  CTX_FILE_VERSION = 1,

  CTX_FILE_VERSION_OFFSET = sizeof CTX_FILE_MAGIC - 1,
  CTX_FILE_SIZE_OFFSET = CTX_FILE_VERSION_OFFSET + sizeof(uint32_t),
  CTX_FILE_HEADER_SIZE = CTX_FILE_SIZE_OFFSET + sizeof(uint64_t),
  CTX_FILE_CHECKSUM_SIZE = sizeof(uint32_t),

  CTX_FILE_MAX_GIB = 4,
  CTX_FILE_MAX_DEPTH = 1 << 24,
  CTX_FILE_MAX_KINDS = 256, /* Of analyses, of metrics in one, and of losses. */
};

/* In the order of the file, where a section refers only to those before it. */
enum ctx_section {
  CTX_SECTION_STRINGS = 1,
  CTX_SECTION_RUN,
  CTX_SECTION_FUNCTIONS,
  CTX_SECTION_CONTEXTS,
  CTX_SECTION_OBJECTS,
  CTX_SECTION_SETS,
  CTX_SECTION_ANALYSES,
  CTX_SECTION_LOSSES,
  CTX_SECTION_BLIND_SPOTS,
  CTX_SECTION_FIRST_OPTIONAL, /* A file need not have those from here on. */
  CTX_SECTION_SOURCES = CTX_SECTION_FIRST_OPTIONAL,
  CTX_SECTION_SPREADS,
  CTX_SECTION_TALLIES,
  CTX_SECTION_ADVICE,
  CTX_SECTION_END,
};

/* The CRC-32 of zlib. */
struct ctx_checksum {
  uint32_t value;
  uint32_t tables[8][256];
};
struct ctx_checksum *ctx_checksum_new(struct ctx_arena *arena);
void ctx_checksum_add(struct ctx_checksum *checksum, const void *bytes, size_t size);

/* For tables that threads share: the caller keeps the value, which starts at 0. */
struct ctx_checksum *ctx_checksum_init(struct ctx_checksum *checksum);
uint32_t ctx_checksum_extend(const struct ctx_checksum *checksum, uint32_t value, const void *bytes,
                             size_t size);

#endif
