#include "analyses/shared/history.h"

#include "common/support/syscall.h"

#include <time.h>
#include <unistd.h>

/* A holder that never comes back, after a fork or a jump from a signal handler, is given up on. */
uint8_t ctx_cell_wait(struct ctx_cell *cell) {
  enum { SPINS = 1000, SLEEPS = 20000 };
  uint8_t flags = CTX_CELL_LOCKED;
  for (unsigned tries = 0; flags & CTX_CELL_LOCKED && tries < SPINS + SLEEPS; tries++) {
    if (tries >= SPINS)
      ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000});
    if (!(atomic_load_explicit(&cell->flags, memory_order_relaxed) & CTX_CELL_LOCKED))
      flags = atomic_exchange_explicit(&cell->flags, CTX_CELL_LOCKED, memory_order_acquire);
  }
  return flags & CTX_CELL_LOCKED ? (uint8_t)~CTX_CELL_LOCKED : flags;
}

static struct ctx_cell_owner *owner_of(const struct ctx_history *history, uint32_t index) {
  return &history->blocks[index / CTX_CELLS_IN_BLOCK]->owners[index % CTX_CELLS_IN_BLOCK];
}

static void sweep(struct ctx_history *history) {
  uint32_t live = 0;
  for (uint32_t index = history->count; index; index--) {
    struct ctx_cell_owner *owner = owner_of(history, index);
    if (owner->head->next == owner->first && owner_of(history, owner->first)->head == owner->head) {
      live++;
      continue;
    }
    *owner = (struct ctx_cell_owner){NULL, history->free};
    history->free = index;
  }
  history->sweep_at = 2 * live + CTX_CELLS_IN_BLOCK;
}

/* Index 0 is none. */
static uint32_t take(struct ctx_history *history) {
  enum { BLOCKS = sizeof history->blocks / sizeof *history->blocks };
  if (!history->free && history->count >= history->sweep_at)
    sweep(history);
  uint32_t index = history->free;
  if (index) {
    history->free = owner_of(history, index)->first;
    return index;
  }
  uint32_t block = (history->count + 1) / CTX_CELLS_IN_BLOCK;
  if (block < BLOCKS && !history->blocks[block])
    history->blocks[block] = ctxsan_map(sizeof **history->blocks);
  return block < BLOCKS && history->blocks[block] ? ++history->count : 0;
}

struct ctx_cell *ctx_history_extend(struct ctx_history *history, struct ctx_cell *head,
                                    struct ctx_cell *last) {
  ctxsan_lock(&history->lock);
  uint32_t index = take(history);
  struct ctx_cell *cell = NULL;
  if (index) {
    cell = &history->blocks[index / CTX_CELLS_IN_BLOCK]->cells[index % CTX_CELLS_IN_BLOCK];
    *cell = (struct ctx_cell){0};
    *owner_of(history, index) = (struct ctx_cell_owner){head, last == head ? index : head->next};
    atomic_thread_fence(memory_order_release);
    last->next = index;
  }
  ctxsan_unlock(&history->lock);
  if (!cell)
    ctxsan_lose("shared-accesses",
                "There was no room to remember these accesses, so a later conflict with one is "
                "missed. Watch less of the run, with sample or start=0.",
                1);
  return cell;
}

uintptr_t ctx_history_next(struct ctxsan_self *self, uintptr_t at, uintptr_t end,
                           uintptr_t *run_end) {
  enum { PAGES = 512, SMALL = 1 << 14 };
  *run_end = end;
  if (end - at <= SMALL)
    return at;
  uintptr_t page = getpagesize(), step = page / sizeof(struct ctx_cell) * CTX_CELL_BYTES;
  for (uintptr_t from = at & -step; from < end; from += PAGES * step - from % (PAGES * step)) {
    unsigned count = PAGES - from / step % PAGES, first = 0;
    unsigned char present[PAGES] = {0};
    if (!ctxsan_shadow_span(self, from))
      continue;
    bool is_known = !ctx_syscall(SYS_mincore, ctx_cell_at(self, from), count * page, present);
    while (is_known && first < count && !(present[first] & 1))
      first++;
    unsigned last = first;
    while (last < count && (!is_known || present[last] & 1))
      last++;
    if (first == count)
      continue;
    *run_end = ctx_min(from + last * step, end);
    return ctx_max(from + first * step, at);
  }
  return end;
}
