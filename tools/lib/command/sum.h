/* sum.h: a running sum of profiles, which holds only one of them at a time. */
#ifndef CTX_LIB_COMMAND_SUM_H
#define CTX_LIB_COMMAND_SUM_H

#include "lib/command/agreement.h"
#include "lib/command/spreads.h"

struct ctx_sum {
  struct ctx_builder builder;
  struct ctx_agreement agreement;
  struct ctx_spreads spreads;
  bool has_begun;
};

/* Inputs are known by their place in `paths`. */
struct ctx_sum *ctx_sum_new(struct ctx_arena *arena, const char *const *paths,
                            enum ctx_doubts doubts);

/* These return null, or a message that names the input and the cause, and leave that input out.
 * The first adds the inputs from `first` up to `end`. The second adds an encoded partial sum, which
 * goes by the name of its first input. The third adds a profile that is in `scratch`. */
const char *ctx_sum_add_files(struct ctx_sum *sum, size_t first, size_t end);
const char *ctx_sum_add_bytes(struct ctx_sum *sum, size_t input, const void *bytes, size_t size);
const char *ctx_sum_add(struct ctx_sum *sum, struct ctx_arena *scratch, size_t input,
                        const struct ctx_profile *profile);

const struct ctx_profile *ctx_sum_finish(struct ctx_sum *sum);

#endif
