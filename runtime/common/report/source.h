/* source.h: the files that a profile names. They may be gone, changed, or anything at all. */
#ifndef CTX_COMMON_REPORT_SOURCE_H
#define CTX_COMMON_REPORT_SOURCE_H

#include "common/profile/profile.h"
#include "common/support/input.h"
#include "common/support/map.h"

/* Rules "OLD=NEW": a path that starts with the file or folder OLD is read from NEW. The first that
 * fits is used. */
struct ctx_remaps {
  const char **rules;
  uint32_t count;
};

struct ctx_source {
  const char *path;  /* Where it was looked for. */
  const char *error; /* Why it could not be read, or null. */
  bool changed;      /* It is known to differ from what was compiled. */
  struct ctx_input input;
  uint32_t line_count;
  uint32_t *starts; /* The offset of each line, and of one more. */
};

struct ctx_sources {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  struct ctx_remaps remaps;
  struct ctx_map positions;    /* From a file's name to its index in `files`, plus one. */
  struct ctx_map fingerprints; /* From a file and a line. It is filled when first needed. */
  struct ctx_source *files;    /* Those asked for so far. */
  uint32_t count;
  size_t bytes_read;
};

void ctx_sources_init(struct ctx_sources *sources, struct ctx_arena *arena,
                      const struct ctx_profile *profile, struct ctx_remaps remaps);

/* `file` is a string of the profile. The pointer is good until another file is asked for. */
const struct ctx_source *ctx_source_file(struct ctx_sources *sources, uint32_t file);

/* The same, but a file that has not been read yet is read from `path`, if that is not null. */
const struct ctx_source *ctx_source_file_at(struct ctx_sources *sources, uint32_t file,
                                            const char *path);

struct ctx_source_line {
  const char *text; /* Null if there is no such line to be had. It has no terminator. */
  size_t length;
  bool changed; /* It is known to be another line than the one that the profile means. */
};

struct ctx_source_line ctx_source_line(struct ctx_sources *sources, uint32_t file, uint32_t line);

/* The fingerprint that the profile has for a line, or with line 0 for a file; or 0. */
uint32_t ctx_source_fingerprint(struct ctx_sources *sources, uint32_t file, uint32_t line);

#endif
