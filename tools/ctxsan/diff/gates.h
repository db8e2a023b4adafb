/* gates.h: limits on the growth of a total, or on the gain of a new finding, as --fail-above gives
 * them. */
#ifndef CTX_CTXSAN_DIFF_GATES_H
#define CTX_CTXSAN_DIFF_GATES_H

#include "ctxsan/diff/diff.h"

struct ctx_gate {
  const char *text;          /* "dead-store.wasted=5%" */
  const char *name;          /* "dead-store.wasted" */
  const char *limit;         /* "5%" */
  long double digits, scale; /* The limit is their quotient, which might not be exact. */
  bool is_percentage, is_duration;

  bool has_failed;
  const char *verdict; /* A sentence. */
};

/* Both fail on a bad gate. `paths` are the profiles'. */
struct ctx_gate ctx_gate_parse(struct ctx_arena *arena, const char *text);
void ctx_gate_check(struct ctx_gate *gate, struct ctx_diff *diff,
                    const char *const paths[CTX_SIDES]);

#endif
