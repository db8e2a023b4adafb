/* sarif_source.h: what SARIF says of a place that takes the source's text to work out. */
#ifndef CTX_CTXSAN_EXPORT_SARIF_SOURCE_H
#define CTX_CTXSAN_EXPORT_SARIF_SOURCE_H

#include "common/report/source.h"

#define CTX_SARIF_COLUMN_KIND "unicodeCodePoints"

/* From 1. `end` is past the last character, or 0 for the end of a line that cannot be read. */
struct ctx_sarif_region {
  uint32_t line, start, end;
};

/* The word or the character at a context's column, or with no column its whole line. A compiler's
 * columns count bytes, and these count characters. */
struct ctx_sarif_region ctx_sarif_region(struct ctx_sources *sources,
                                         const struct ctx_profile_context *context);

/* The primaryLocationLineHash by which GitHub follows a result from commit to commit, as its own
 * upload action would work it out. `hashes` starts zeroed, and keeps each file's. */
const char *ctx_sarif_line_hash(struct ctx_sources *sources, struct ctx_map *hashes,
                                const struct ctx_profile_context *context);

#endif
