/* reuse.h: exact stack distances: how many other lines were touched since a line was last used.
 *
 * Each use takes the next place in a log, and leaves a hole at the line's previous place. The
 * distance is the places since then, less the holes among them. A tree counts the
 * holes, but for those of the last two words of places, where most uses find their line. A full log
 * is compacted. */
#ifndef CTX_COMMON_MODEL_REUSE_H
#define CTX_COMMON_MODEL_REUSE_H

#include "common/model/sparse.h"

#define CTX_REUSE_COLD UINT32_MAX
#define CTX_REUSE_LOST (UINT32_MAX - 1) /* Memory ran out, now or earlier. */

/* Bin 0 is distance 0, and bin k is from 2^(k-1) up to 2^k. */
enum { CTX_REUSE_BINS = 31, CTX_REUSE_WORD = 64 };

static inline unsigned ctx_reuse_bin(uint32_t distance) {
  return 31 - __builtin_clz(2 * distance + 1);
}

/* Zero it and set `memory`. */
struct ctx_reuse {
  struct ctx_memory memory;
  uint32_t newest, size, lines; /* Places count from 1. */
  uint32_t nearest;             /* The first place of the last two words. */
  uint32_t depth;
  bool has_failed;
  uint32_t newer_holes, older_holes; /* In the last word, and in the one before. */
  uint32_t **log;                    /* At each place, the line's cell of `places`. */
  uint64_t *holes;                   /* A bit for each place. */
  uint32_t *later;                   /* For each node, the holes under its later siblings. */
  struct ctx_sparse places;          /* Of each line's last use, or 0. */
};

uint32_t ctx_reuse_touch_slowly(struct ctx_reuse *reuse, uint64_t line);

/* Gives a line the next place, makes a hole of its last, and returns the later holes of that word.
 * If a signal handler jumps out of this, distances are off by one at worst. */
static inline uint32_t ctx_reuse_move(struct ctx_reuse *reuse, uint32_t *cell) {
  uint32_t old = *cell, place = reuse->newest + 1;
  uint64_t *word = &reuse->holes[old / CTX_REUSE_WORD], holes = *word;
  reuse->log[place] = cell;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  *cell = reuse->newest = place;
  *word = holes | (uint64_t)1 << old % CTX_REUSE_WORD;
  return __builtin_popcountll(holes >> old % CTX_REUSE_WORD);
}

/* For a line whose last place is in one of the last two words. */
static inline uint32_t ctx_reuse_near(struct ctx_reuse *reuse, uint32_t *cell) {
  uint32_t between = reuse->newest - *cell;
  uint32_t is_older = (reuse->newest + 1) / CTX_REUSE_WORD - *cell / CTX_REUSE_WORD;
  between -= reuse->newer_holes & -is_older;
  reuse->newer_holes += 1 - is_older;
  reuse->older_holes += is_older;
  return between - ctx_reuse_move(reuse, cell);
}

/* Does the commonest use, or nothing. */
static inline __attribute__((always_inline)) bool
ctx_reuse_touch_quickly(struct ctx_reuse *reuse, uint64_t line, uint32_t *distance) {
  uint32_t *cell = ctx_sparse_peek(&reuse->places, line * sizeof *cell), place = reuse->newest + 1;
  if (!cell || *cell < reuse->nearest || place % CTX_REUSE_WORD == 0)
    return false;
  *distance = ctx_reuse_near(reuse, cell);
  return true;
}

/* Uses a line, and returns its distance. */
static inline uint32_t ctx_reuse_touch(struct ctx_reuse *reuse, uint64_t line) {
  uint32_t distance;
  return ctx_reuse_touch_quickly(reuse, line, &distance) ? distance
                                                         : ctx_reuse_touch_slowly(reuse, line);
}

/* Forgets every line, and gives all memory back. */
void ctx_reuse_clear(struct ctx_reuse *reuse);

#endif
