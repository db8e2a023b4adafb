#include "analyses/allocation/cells.h"

#include "ctxsan/client.h"

enum { UNIT = 16, SPAN = 4 << 20, FAN_OUT = 1 << 13, GROUP_CELLS = 15 };

/* Its cells count as zero unless it has the current generation. */
struct group {
  uint32_t generation, cells[GROUP_CELLS];
};

static void *directory[FAN_OUT]; /* Each leads to as many spans, and each of those to groups. */
static uint32_t generation;

__attribute__((noinline)) static void *make(void **entry, size_t size) {
  void *pages = ctxsan_map(size), *other = NULL;
  if (!pages) {
    ctxsan_lose("blocks", "allocation could not follow these blocks; raise ulimit -v", 1);
    return NULL;
  }
  if (__atomic_compare_exchange_n(entry, &other, pages, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return pages;
  ctxsan_unmap(pages, size);
  return other;
}

static inline void *follow(void **entry, size_t size) {
  void *pages = __atomic_load_n(entry, __ATOMIC_ACQUIRE);
  return pages ? pages : make(entry, size);
}

uint32_t *ctx_cell_of_block(uintptr_t address) {
  uintptr_t span = address / SPAN;
  void **spans = follow(&directory[span / FAN_OUT % FAN_OUT], sizeof directory);
  struct group *group =
      spans ? follow(&spans[span % FAN_OUT], (SPAN / UNIT / GROUP_CELLS + 1) * sizeof *group)
            : NULL;
  if (!group)
    return NULL;
  uint32_t index = address % SPAN / UNIT, now = __atomic_load_n(&generation, __ATOMIC_RELAXED);
  group += index / GROUP_CELLS;
  if (group->generation != now)
    *group = (struct group){.generation = now};
  return &group->cells[index % GROUP_CELLS];
}

void ctx_forget_block_cells(void) { __atomic_fetch_add(&generation, 1, __ATOMIC_RELAXED); }
