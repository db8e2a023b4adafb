/* abi_loops.h: how the pass describes a loop that could vectorise; a part of abi.h.
 *
 * Such a loop has sites of kind CTXSAN_SITE_LOOP, side by side, whose flags are its obstacles. Each
 * names a counter: of `bytes` iterations at once, or with 0 of the loop's runs. Their place is that
 * of the first obstacle, and their time is that of one iteration once all are gone. */
#ifndef CTXSAN_ABI_LOOPS_H
#define CTXSAN_ABI_LOOPS_H

#include "abi.h"

enum ctxsan_obstacle {
  CTXSAN_OBSTACLE_CALL = 1,
  CTXSAN_OBSTACLE_ERRNO = 2, /* A call to sqrt. */
  CTXSAN_OBSTACLE_CONDITIONAL_STORE = 4,
  CTXSAN_OBSTACLE_CONDITIONAL_LOAD = 8,
  CTXSAN_OBSTACLE_RELOAD = 16,      /* Of its bound or of an array's address. */
  CTXSAN_OBSTACLE_ACCUMULATOR = 32, /* A store to a fixed address. */
  CTXSAN_OBSTACLE_ORDER = 64,       /* Of a floating-point reduction. */
  /* The loop has vectors, and tests its arrays before it uses them. Only its scalar iterations are
   * counted, and it has no other obstacle. */
  CTXSAN_OBSTACLE_OVERLAP = 128,
};

static inline int ctxsan_is_scalar_loop(const struct ctxsan_site *site) {
  return site->kind == CTXSAN_SITE_LOOP && site->flags & ~CTXSAN_SITE_BEGINS_WALK;
}

#endif
