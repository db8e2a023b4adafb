/* geometry.h: the shape of a cache hierarchy, as the options cache and cache_line spell it. */
#ifndef CTX_COMMON_MODEL_GEOMETRY_H
#define CTX_COMMON_MODEL_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>

enum { CTX_MAX_LEVELS = 8, CTX_GEOMETRY_TEXT = 320 };

struct ctx_geometry {
  uint32_t level_count;
  uint32_t line_shift; /* A line is 1 << line_shift bytes. */
  struct ctx_level_shape {
    uint32_t sets, ways; /* Neither need be a power of two. */
  } levels[CTX_MAX_LEVELS];
};

/* Reads "32K/8,1M/16" and "64". Either may be null or empty, for this machine's. On failure,
 * `error` is a sentence that says what is allowed. */
bool ctx_geometry_parse(struct ctx_geometry *geometry, const char *levels, const char *line,
                        char error[CTX_GEOMETRY_TEXT]);

/* The same for the line alone, which leaves no levels. */
bool ctx_geometry_parse_line(struct ctx_geometry *geometry, const char *line,
                             char error[CTX_GEOMETRY_TEXT]);

/* Spells the levels as they are read. Equal geometries give equal text. */
void ctx_geometry_format(const struct ctx_geometry *geometry, char text[CTX_GEOMETRY_TEXT]);

static inline uint64_t ctx_level_bytes(const struct ctx_geometry *geometry, unsigned level) {
  return (uint64_t)geometry->levels[level].sets * geometry->levels[level].ways
         << geometry->line_shift;
}

#endif
