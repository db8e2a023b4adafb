/* reuse.h: exact stack distances: how many other lines were touched since a line was last used.
 *
 * Each use takes the next place in a log, and leaves a hole at the line's previous place. The
 * distance is the places since then, less the holes among them. A tree of fixed depth counts the
 * holes, so every distance takes the same few steps. A full log is compacted. */
#ifndef CTX_MODEL_REUSE_H
#define CTX_MODEL_REUSE_H

#include "model/sparse.h"

#define CTX_REUSE_COLD UINT32_MAX
#define CTX_REUSE_LOST (UINT32_MAX - 1) /* There was no memory to follow the line. */

/* Bin 0 is distance 0, and bin k is from 2^(k-1) up to 2^k. */
enum { CTX_REUSE_BINS = 31 };

static inline unsigned ctx_reuse_bin(uint32_t distance) {
  return 31 - __builtin_clz(2 * distance + 1);
}

/* Zero it and set `memory`. */
struct ctx_reuse {
  struct ctx_memory memory;
  uint32_t newest, size, lines; /* Places count from 1. */
  uint32_t depth;
  bool is_changing;
  uint32_t **log;           /* At each place, the line's cell of `places`. */
  uint64_t *holes;          /* A bit for each place. */
  uint32_t *later;          /* For each node, the holes under its later siblings. */
  struct ctx_sparse places; /* Of each line's last use, or 0. */
};

/* Uses a line, and returns its distance. */
uint32_t ctx_reuse_touch(struct ctx_reuse *reuse, uint64_t line);

/* Forgets every line, and gives all memory back. */
void ctx_reuse_clear(struct ctx_reuse *reuse);

#endif
