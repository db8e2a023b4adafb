#include "common/model/reuse.h"

/* The tree's leaves are the words of `holes`. Its levels lie one after another, leaves first. */
enum {
  WORD = CTX_REUSE_WORD,
  FAN = 8,
  LEAST_SIZE = WORD * FAN * FAN * FAN,
  GREATEST_SIZE = 1 << 30
};

#define CHANGING UINT32_MAX /* As `nearest`, it keeps every use off the quick path. */

typedef uint32_t siblings __attribute__((vector_size(FAN * sizeof(uint32_t))));

/* Each level is rounded up to whole groups of siblings. */
static size_t level_above(size_t nodes) { return (nodes / FAN + FAN - 1) / FAN * FAN; }

static size_t block_size(size_t size) {
  return size * sizeof(uint32_t *) + size / WORD * (sizeof(uint64_t) + 2 * sizeof(uint32_t));
}

void ctx_reuse_clear(struct ctx_reuse *reuse) {
  uint32_t **log = reuse->log;
  reuse->log = NULL;
  if (log)
    reuse->memory.unmap((void *)log, block_size(reuse->size));
  ctx_sparse_clear(&reuse->places, &reuse->memory);
  reuse->newest = reuse->size = reuse->lines = reuse->nearest = 0;
  reuse->has_failed = false;
}

/* Closes the holes, in a larger log if the lines would fill much of this one. */
__attribute__((noinline)) static bool compact(struct ctx_reuse *reuse) {
  uint32_t size = reuse->size ? reuse->size : LEAST_SIZE, kept = 0;
  if (reuse->lines > size / 4 && size < GREATEST_SIZE)
    size *= 2;
  uint32_t **log = size == reuse->size ? reuse->log : reuse->memory.map(block_size(size));
  if (!log || reuse->lines > size / 2)
    return false;
  for (uint32_t word = 0; word < reuse->size / WORD; word++)
    for (uint64_t live = ~reuse->holes[word] & ~(uint64_t)!word; live; live &= live - 1) {
      uint32_t *cell = reuse->log[word * WORD + __builtin_ctzll(live)];
      log[++kept] = cell;
      *cell = kept;
    }
  if (log == reuse->log)
    __builtin_memset(reuse->holes, 0, block_size(size) - size * sizeof *log);
  else if (reuse->log)
    reuse->memory.unmap((void *)reuse->log, block_size(reuse->size));
  reuse->log = log;
  reuse->size = size;
  reuse->newest = kept;
  reuse->newer_holes = reuse->older_holes = 0;
  reuse->holes = (uint64_t *)(log + size);
  reuse->later = (uint32_t *)(reuse->holes + size / WORD);
  reuse->depth = 1;
  for (size_t nodes = size / WORD; nodes > FAN; nodes = level_above(nodes))
    reuse->depth++;
  return true;
}

/* Adds holes to a word, and returns how many the tree has in later words. */
static inline uint32_t add_to_tree(struct ctx_reuse *reuse, size_t node, uint32_t count) {
  static const uint32_t step[2 * FAN] = {~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
  size_t nodes = reuse->size / WORD;
  uint32_t holes = 0, *level = reuse->later;
  for (unsigned i = reuse->depth; i--; level += nodes, nodes = level_above(nodes), node /= FAN) {
    siblings earlier;
    __builtin_memcpy(&earlier, step + FAN - node % FAN, sizeof earlier);
    holes += level[node];
    ((siblings *)level)[node / FAN] += earlier & count;
  }
  return holes;
}

/* Gets ready for the next place, and returns the first place of the last two words; or 0. */
static uint32_t advance(struct ctx_reuse *reuse) {
  if (reuse->newest + 1 >= reuse->size && !compact(reuse))
    return 0;
  uint32_t word = (reuse->newest + 1) / WORD;
  if ((reuse->newest + 1) % WORD == 0) {
    if (reuse->older_holes && word > 1)
      add_to_tree(reuse, word - 2, reuse->older_holes);
    reuse->older_holes = reuse->newer_holes;
    reuse->newer_holes = 0;
  }
  return word > 1 ? (word - 1) * WORD : 1;
}

static uint32_t touch(struct ctx_reuse *reuse, uint32_t *cell, uint32_t nearest) {
  uint32_t old = *cell, between = reuse->newest - old;
  if (old >= nearest)
    return ctx_reuse_near(reuse, cell);
  between -= ctx_reuse_move(reuse, cell);
  if (old)
    return between - reuse->newer_holes - reuse->older_holes - add_to_tree(reuse, old / WORD, 1);
  reuse->lines++;
  return CTX_REUSE_COLD;
}

uint32_t ctx_reuse_touch_slowly(struct ctx_reuse *reuse, uint64_t line) {
  if (reuse->has_failed)
    return CTX_REUSE_LOST;
  /* A signal handler jumped out of the last call, which leaves the log in no known state. */
  if (__builtin_expect(reuse->nearest == CHANGING, 0))
    ctx_reuse_clear(reuse);
  reuse->nearest = CHANGING;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint32_t *cell = ctx_sparse_at(&reuse->places, &reuse->memory, line * sizeof *cell);
  uint32_t nearest = cell ? advance(reuse) : 0;
  if (!nearest) {
    ctx_reuse_clear(reuse);
    reuse->has_failed = true;
    return CTX_REUSE_LOST;
  }
  uint32_t distance = touch(reuse, cell, nearest);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  reuse->nearest = nearest;
  return distance;
}
