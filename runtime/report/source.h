/* source.h: lines of the files that a profile names. They may be gone, or be anything at all. */
#ifndef CTX_REPORT_SOURCE_H
#define CTX_REPORT_SOURCE_H

#include "profile/profile.h"
#include "support/input.h"
#include "support/map.h"

/* Starts zeroed. */
struct ctx_sources {
  struct ctx_map positions; /* From a file's name to its index in `files`, plus one. */
  struct ctx_input *files;
  uint32_t count;
  size_t bytes_read;
};

struct ctx_source_line {
  const char *text; /* Null if there is no such line to be had. It has no terminator. */
  size_t length;
};

struct ctx_source_line ctx_source_line(struct ctx_arena *arena, struct ctx_sources *sources,
                                       const struct ctx_profile *profile, uint32_t file,
                                       uint32_t line);

#endif
