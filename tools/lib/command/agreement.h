/* agreement.h: whether profiles are alike enough for their sum to mean something. */
#ifndef CTX_LIB_COMMAND_AGREEMENT_H
#define CTX_LIB_COMMAND_AGREEMENT_H

#include "common/profile/builder.h"

/* What to do about a sum that is doubtful. One that is meaningless is always refused. */
enum ctx_doubts { CTX_DOUBTS_REFUSE, CTX_DOUBTS_WARN, CTX_DOUBTS_IGNORE };

enum { CTX_TRAIT_COUNT = 9 };

/* A stretch of one process's run, as hashes. Two with one beginning overlap. */
struct ctx_period {
  uint64_t beginning, end;
  size_t input;
};

uint64_t ctx_period_beginning(const struct ctx_profile *profile);

/* Set the first four, and zero the rest. */
struct ctx_agreement {
  struct ctx_arena *arena;
  const char *const *paths; /* Of the inputs, for messages. */
  enum ctx_doubts doubts;
  bool expects_many_programs;
  struct ctx_trait_seen {
    const char *value; /* From the first input that has one. */
    size_t input;
    bool has_warned;
  } traits[CTX_TRAIT_COUNT];
  struct ctx_period *periods;
  size_t period_count;
  struct ctx_map period_positions;
  struct ctx_map sources; /* By a path's hash: the first input that has it, and its print. */
  bool has_warned_of_overlap, has_warned_of_source;
};

/* Both return null, or a message that begins with the input's path. The first includes the second,
 * which is for the periods that went into a partial sum. */
const char *ctx_agreement_check(struct ctx_agreement *agreement, struct ctx_arena *scratch,
                                const struct ctx_profile *profile, size_t input);
const char *ctx_agreement_check_period(struct ctx_agreement *agreement, struct ctx_period period);

/* Keeps in the sum the settings that only some inputs had, for the merges to come. */
void ctx_agreement_record(const struct ctx_agreement *agreement, struct ctx_builder *sum);

#endif
