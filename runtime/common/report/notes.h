/* notes.h: what a reader must know before trusting a profile's counts. */
#ifndef CTX_COMMON_REPORT_NOTES_H
#define CTX_COMMON_REPORT_NOTES_H

#include "common/report/tree.h"

/* Properties of a sampled profile: the error of its totals of bytes, the share of the run that its
 * longest burst took, and the range of each analysis's share of waste. */
#define CTX_SAMPLE_MARGIN "sample.margin"
#define CTX_SAMPLE_REACH "sample.reach"
#define CTX_SAMPLE_WASTE "sample.waste"

struct ctx_notes {
  struct ctx_note {
    const char *kind, *text;
  } *list;
  uint32_t count;
};

struct ctx_notes ctx_notes_of(const struct ctx_tree *tree);

/* A copy of the blind spots, most called first. */
struct ctx_profile_blind_spot *ctx_ranked_blind_spots(struct ctx_arena *arena,
                                                      const struct ctx_profile *profile);

#endif
