/* align.h: finds the things of one profile in another.
 *
 * The second may come from another build: in another folder, with lines that have moved or changed,
 * functions that were renamed, and other inlining. Inlined frames are contexts like any other, so
 * inlining needs no work. */
#ifndef CTX_CTXSAN_DIFF_ALIGN_H
#define CTX_CTXSAN_DIFF_ALIGN_H

#include "common/profile/profile.h"
#include "common/support/arena.h"

#include <stdbool.h>

#define CTX_UNALIGNED UINT32_MAX

enum ctx_side { CTX_BEFORE, CTX_AFTER, CTX_SIDES };

/* Each array takes an index of BEFORE to one of AFTER, or to CTX_UNALIGNED; and 0 to 0. */
struct ctx_alignment {
  const struct ctx_profile *profiles[CTX_SIDES];
  uint32_t *strings; /* To the same text. */
  uint32_t *paths;   /* From the name of a source file or a module to its name now. */
  uint32_t *functions, *contexts, *objects;
  struct ctx_position {
    uint32_t line, column;
  } *positions;      /* For each context, even one whose callers are not aligned. */
  uint32_t *renamed; /* BEFORE's functions that were known by their bodies. */
  uint32_t renamed_count;
  bool same_source; /* Every file that both used is known to be the same. */
};

void ctx_align(struct ctx_alignment *alignment, struct ctx_arena *arena,
               const struct ctx_profile *before, const struct ctx_profile *after);

/* One of BEFORE's, as AFTER would have it. Each part that is not there is CTX_UNALIGNED. */
struct ctx_profile_context ctx_aligned_frame(const struct ctx_alignment *alignment,
                                             uint32_t context);
struct ctx_profile_object ctx_aligned_object(const struct ctx_alignment *alignment,
                                             uint32_t object);
struct ctx_profile_row ctx_aligned_row(const struct ctx_alignment *alignment,
                                       struct ctx_profile_row row);

#endif
