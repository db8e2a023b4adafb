#include "model/reuse.h"

/* The tree's leaves are the words of `holes`. Its levels lie one after another, leaves first. */
enum { WORD = 64, FAN = 8, LEAST_SIZE = WORD * FAN * FAN * FAN, GREATEST_SIZE = 1 << 30 };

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
  reuse->newest = reuse->size = reuse->lines = 0;
}

/* Closes the holes, in a larger log if the lines would fill much of this one. */
__attribute__((noinline)) static bool compact(struct ctx_reuse *reuse) {
  uint32_t size = reuse->size ? reuse->size : LEAST_SIZE, kept = 0;
  if (reuse->lines > size / 4 && size < GREATEST_SIZE)
    size *= 2;
  uint32_t **log = size == reuse->size ? reuse->log : reuse->memory.map(block_size(size));
  if (!log || reuse->lines > size / 2) {
    ctx_reuse_clear(reuse);
    return false;
  }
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
  reuse->holes = (uint64_t *)(log + size);
  reuse->later = (uint32_t *)(reuse->holes + size / WORD);
  reuse->depth = 1;
  for (size_t nodes = size / WORD; nodes > FAN; nodes = level_above(nodes))
    reuse->depth++;
  return true;
}

/* Makes a hole, and returns how many lie after it. */
static uint32_t punch(struct ctx_reuse *reuse, uint32_t place) {
  static const uint32_t step[2 * FAN] = {1, 1, 1, 1, 1, 1, 1, 1};
  size_t node = place / WORD, nodes = reuse->size / WORD;
  uint32_t holes = __builtin_popcountll(reuse->holes[node] >> place % WORD), *level = reuse->later;
  reuse->holes[node] |= (uint64_t)1 << place % WORD;
  for (unsigned i = reuse->depth; i--; level += nodes, nodes = level_above(nodes), node /= FAN) {
    siblings earlier;
    __builtin_memcpy(&earlier, step + FAN - node % FAN, sizeof earlier);
    holes += level[node];
    ((siblings *)level)[node / FAN] += earlier;
  }
  return holes;
}

static uint32_t touch(struct ctx_reuse *reuse, uint64_t line) {
  if (reuse->newest + 1 >= reuse->size && !compact(reuse))
    return CTX_REUSE_LOST;
  uint32_t *cell = ctx_sparse_at(&reuse->places, &reuse->memory, line * sizeof *cell);
  if (!cell)
    return CTX_REUSE_LOST;
  uint32_t old = *cell, place = ++reuse->newest;
  reuse->log[place] = cell;
  *cell = place;
  if (old)
    return place - old - 1 - punch(reuse, old);
  reuse->lines++;
  return CTX_REUSE_COLD;
}

uint32_t ctx_reuse_touch(struct ctx_reuse *reuse, uint64_t line) {
  /* A signal handler jumped out of the last call, which leaves the log in no known state. */
  if (__builtin_expect(reuse->is_changing, 0))
    ctx_reuse_clear(reuse);
  reuse->is_changing = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint32_t distance = touch(reuse, line);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  reuse->is_changing = false;
  return distance;
}
