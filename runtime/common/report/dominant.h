/* dominant.h: the value that most of a context's waste has, if there is one. */
#ifndef CTX_COMMON_REPORT_DOMINANT_H
#define CTX_COMMON_REPORT_DOMINANT_H

#include "common/report/selection.h"

struct ctx_dominant {
  double share; /* Of the wasted stores or operations; 0 if no value has most of them. */
  struct ctx_profile_tally value;
  bool is_zero;
  bool is_argument;  /* Its operand is an argument of a call. */
  uint64_t operands; /* A bit for each that was tallied about as often as any. */
};

/* Zero is preferred to other values, and an operand to the result. */
struct ctx_dominant ctx_dominant_at(const struct ctx_selection *selection, uint32_t context);

/* "0", "-1", "2.5", "0x7f00ab" */
const char *ctx_value_text(struct ctx_arena *arena, struct ctx_profile_tally value);

/* "90% zero", "argument 2 is 100% equal to 480"; null if no value dominates. */
const char *ctx_dominant_text(struct ctx_arena *arena, const struct ctx_dominant *dominant);

#endif
