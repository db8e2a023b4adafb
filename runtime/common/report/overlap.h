/* overlap.h: which findings one fix would remove together. It knows no analysis, and goes by where
 * each finding's gain lies.
 *
 * On one line of the user's source and one path, the heaviest finding explains the others. One
 * whose fix saves most of a line's time, or a loop's, also explains all that runs under it. */
#ifndef CTX_COMMON_REPORT_OVERLAP_H
#define CTX_COMMON_REPORT_OVERLAP_H

#include "common/report/findings.h"

/* What a finding gains at one context. */
struct ctx_blame {
  uint32_t context, finding;
  double score;
};

/* Sets the `lead` of each finding that another explains. Returns, for
 * each context, the outermost finding whose fix saves most of its time, plus one; or 0. */
uint32_t *ctx_find_overlaps(const struct ctx_tree *tree, struct ctx_finding *findings,
                            const struct ctx_blame *blames, uint32_t blame_count);

#endif
