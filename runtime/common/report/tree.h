/* tree.h: what follows from a profile's contexts, whatever the analysis. */
#ifndef CTX_COMMON_REPORT_TREE_H
#define CTX_COMMON_REPORT_TREE_H

#include "common/profile/profile.h"
#include "common/report/origins.h"
#include "common/support/arena.h"
#include "common/support/map.h"

struct ctx_tree {
  struct ctx_arena *arena;
  const struct ctx_profile *profile;
  bool *library;    /* For each function: whether it is the standard library's. */
  uint32_t *sites;  /* For each context: the innermost frame of its path that the user wrote. */
  uint32_t *around; /* For each context: the innermost loop running, in its function or a caller. */
  uint8_t *members; /* For each context: a loop's sites, or a call's frames, up to 255. */
  bool *is_long_search; /* For each loop: whether it is a search that usually takes many steps. */
  struct ctx_origin *origins; /* For each object. */
  /* These are nanoseconds; or instructions, in a profile that has no time. */
  uint64_t *own_time;   /* For each context. */
  uint64_t *inner_time; /* For each context: in its callees; or for a loop, all that runs in it. */
  struct ctx_map loop_time; /* By the loop's place in the source, callees included. */
  uint64_t time;
};

void ctx_tree_init(struct ctx_tree *tree, struct ctx_arena *arena,
                   const struct ctx_profile *profile);

static inline bool ctx_tree_in_library(const struct ctx_tree *tree, uint32_t context) {
  return tree->library[tree->profile->contexts[context].function];
}

/* The libc function or bulk operation that made a context's accesses, or "". */
const char *ctx_tree_callee(const struct ctx_tree *tree, uint32_t context);

/* Whether it has both a call and accesses of the program's own, as the place of a macro may. */
bool ctx_tree_is_mixed(const struct ctx_tree *tree, uint32_t context);

/* Whether a loop is short enough that a value could stay in a register around it, unlike an
 * interpreter's. False for 0. */
bool ctx_tree_is_small_loop(const struct ctx_tree *tree, uint32_t loop);

/* The innermost context on both paths, or 0. */
uint32_t ctx_tree_common(const struct ctx_tree *tree, uint32_t a, uint32_t b);

/* The innermost loop that the user wrote around a context, or 0. Unless `through_calls` is set, it
 * must be in the same compiled function. */
uint32_t ctx_tree_user_loop(const struct ctx_tree *tree, uint32_t context, bool through_calls);

/* The share of the run that would go with an access, a call or a loop, on this path alone. */
double ctx_tree_time_share(const struct ctx_tree *tree, uint32_t context);

/* The share of the run in a loop of the source, from any caller. */
double ctx_tree_loop_share(struct ctx_tree *tree, uint32_t loop);

/* Equal for contexts at one place in the source. It is a hash, whose collisions are ignored. */
uint64_t ctx_place(const struct ctx_profile_context *context, bool with_column);

#endif
