/* history.h: the accesses to each byte that a later one could still conflict with.
 *
 * Eight bytes share a cell of shadow memory. A record is a stamp, which is an epoch with the bytes
 * and the kind of the access, and a label that means something to the client. Only spare ones are
 * evicted: a full cell chains to further ones. Changes take the cell's lock, so of two accesses at
 * the same instant one meets the other. An access that its epoch has already recorded takes no
 * lock. */
#ifndef CTX_ANALYSES_HISTORY_H
#define CTX_ANALYSES_HISTORY_H

#include "analyses/shared/clock.h"
#include "common/support/basics.h"

enum {
  CTX_CELL_BYTES = 8,
  CTX_CELL_RECORDS = 5,
  CTX_STAMP_BYTES = 0xFF,
  CTX_STAMP_STORE = 1 << 8,
  CTX_STAMP_ATOMIC = 1 << 9,
  CTX_STAMP_CONTESTED = 1 << 10, /* Its thread's next access is to be judged again. */
  CTX_CELL_LOCKED = 0x80,
};

struct ctx_cell {
  uint64_t stamps[CTX_CELL_RECORDS];
  uint32_t labels[CTX_CELL_RECORDS];
  _Atomic uint8_t flags; /* The lock, and the marks of sync_objects.c. */
  uint32_t next : 24;
};
_Static_assert(sizeof(struct ctx_cell) == 64, "a cell is one cache line");

enum { CTX_CELLS_IN_BLOCK = 1 << 14 };

/* A client's further cells. The core zeroes shadow memory unannounced, so the chains that it cuts
 * off are found by a sweep. It starts zeroed. */
struct ctx_history {
  struct ctx_cell_block {
    struct ctx_cell cells[CTX_CELLS_IN_BLOCK];
    struct ctx_cell_owner {
      const struct ctx_cell *head; /* Null if it is free, */
      uint32_t first;              /* and this is then the next free one. */
    } owners[CTX_CELLS_IN_BLOCK];
  } *blocks[(1 << 24) / CTX_CELLS_IN_BLOCK];
  struct ctxsan_lock lock;
  uint32_t count, sweep_at, free;
};

CTX_INLINE struct ctx_cell *ctx_cell_at(struct ctxsan_self *self, uintptr_t address) {
  return CTXSAN_SHADOW(self, struct ctx_cell, CTX_CELL_BYTES, address);
}

CTX_INLINE struct ctx_cell *ctx_cell_after(const struct ctx_history *history,
                                           const struct ctx_cell *cell) {
  uint32_t next = cell->next;
  return next ? &history->blocks[next / CTX_CELLS_IN_BLOCK]->cells[next % CTX_CELLS_IN_BLOCK]
              : NULL;
}

CTX_INLINE uintptr_t ctx_next_cell_address(uintptr_t address) {
  return ctx_round_down(address, CTX_CELL_BYTES) + CTX_CELL_BYTES;
}

/* The first cell of a plain access of up to 16 bytes, if its shadow exists and has all of its cells
 * side by side; or else null. */
CTX_INLINE struct ctx_cell *ctx_first_cell(const struct ctxsan_self *self,
                                           const struct ctxsan_access *access) {
  uint32_t offset = access->address % CTXSAN_SHADOW_SPAN;
  struct ctx_cell *span = (struct ctx_cell *)ctxsan_shadow_span(self, access->address);
  bool is_simple = span && access->size - 1 < 2 * CTX_CELL_BYTES &&
                   offset <= CTXSAN_SHADOW_SPAN - access->size &&
                   !(access->flags & CTXSAN_ACCESS_ATOMIC);
  return is_simple ? &span[offset / CTX_CELL_BYTES] : NULL;
}

/* The bytes of such an access, with 8 bits for each cell from its first. */
CTX_INLINE uint32_t ctx_bytes_in_cells(uintptr_t address, uint32_t size) {
  return ((1u << size) - 1) << address % CTX_CELL_BYTES;
}

CTX_INLINE bool ctx_cell_is_empty(const struct ctx_cell *cell) {
  uint64_t any = cell->next;
  for (unsigned i = 0; i < CTX_CELL_RECORDS; i++)
    any |= cell->stamps[i];
  return !any;
}

/* Adds an empty cell after `last`. Null, with the loss counted, if there is no room. */
struct ctx_cell *ctx_history_extend(struct ctx_history *history, struct ctx_cell *head,
                                    struct ctx_cell *last);

uint8_t ctx_cell_wait(struct ctx_cell *cell);

/* Returns the flags to store back, which unlocks the cell. */
CTX_INLINE uint8_t ctx_cell_lock(struct ctx_cell *cell) {
  uint8_t flags = atomic_exchange_explicit(&cell->flags, CTX_CELL_LOCKED, memory_order_acquire);
  return __builtin_expect(flags & CTX_CELL_LOCKED, 0) ? ctx_cell_wait(cell) : flags;
}

CTX_INLINE void ctx_cell_unlock(struct ctx_cell *cell, uint8_t flags) {
  atomic_store_explicit(&cell->flags, flags, memory_order_release);
}

/* The bytes of an access that lie in the cell of its address. */
CTX_INLINE uint64_t ctx_bytes_in_cell(uintptr_t address, uint64_t size) {
  return (size < CTX_CELL_BYTES ? (1u << size) - 1 : ~0u) << address % CTX_CELL_BYTES &
         CTX_STAMP_BYTES;
}

/* Whether the epoch has a record that conflicts with all that this access would. A store also keeps
 * the record's label its own, so that the last store is the one blamed. */
CTX_INLINE bool ctx_cell_covers(struct ctx_cell *cell, uint64_t stamp, uint32_t label,
                                bool is_store) {
  uint64_t ignored = (~stamp & CTX_STAMP_BYTES) | (is_store ? 0 : CTX_STAMP_STORE);
#pragma GCC unroll 5
  for (unsigned i = 0; i < CTX_CELL_RECORDS; i++) {
    uint64_t difference = __atomic_load_n(&cell->stamps[i], __ATOMIC_RELAXED) ^ stamp;
    if (difference & ~ignored)
      continue;
    if (!is_store || cell->labels[i] == label)
      return true;
    if (!difference)
      cell->labels[i] = label;
    return !difference;
  }
  return false;
}

/* The same for all of an access that has a first cell. `kind` is a stamp with no bytes. */
CTX_INLINE bool ctx_cells_cover(struct ctx_cell *cell, const struct ctxsan_access *access,
                                uint64_t kind, uint32_t label, bool is_store) {
  uint32_t bytes = ctx_bytes_in_cells(access->address, access->size);
  if (__builtin_expect(access->size <= CTX_CELL_BYTES && bytes <= CTX_STAMP_BYTES, 1))
    return ctx_cell_covers(cell, kind | bytes, label, is_store);
  if (bytes == UINT16_MAX)
    return ctx_cell_covers(cell, kind | CTX_STAMP_BYTES, label, is_store) &&
           ctx_cell_covers(cell + 1, kind | CTX_STAMP_BYTES, label, is_store);
  for (; bytes; bytes >>= CTX_CELL_BYTES, cell++)
    if (!ctx_cell_covers(cell, kind | (bytes & CTX_STAMP_BYTES), label, is_store))
      return false;
  return true;
}

enum ctx_verdict {
  CTX_KEEP_RECORD,
  CTX_REPLACE_RECORD,
  CTX_CONTEST_RECORD,
  CTX_SPARE_RECORD, /* It is replaced if the chain would otherwise grow. */
};

/* Is given each record that shares a byte with the access, and the cell is locked meanwhile. */
typedef enum ctx_verdict ctx_judge(void *access, uint64_t stamp, uint32_t label);

CTX_INLINE void ctx_cell_record(struct ctx_history *history, struct ctx_cell *head, uint64_t stamp,
                                uint32_t label, ctx_judge *judge, void *access) {
  uint64_t bytes = stamp & CTX_STAMP_BYTES, contested = 0;
  uint64_t *same = NULL, *empty = NULL;
  uint32_t *empty_label = NULL;
  uint8_t flags = ctx_cell_lock(head);
  struct ctx_cell *cell = head, *last;
  do {
#pragma GCC unroll 5
    for (unsigned i = 0; i < CTX_CELL_RECORDS; i++) {
      uint64_t old = cell->stamps[i];
      if ((old ^ stamp) <= CTX_STAMP_BYTES && cell->labels[i] == label) {
        same = &cell->stamps[i];
        continue;
      }
      bool is_spare = false;
      if (old & bytes) {
        enum ctx_verdict verdict = judge(access, old, cell->labels[i]);
        if (verdict == CTX_REPLACE_RECORD)
          cell->stamps[i] = old = old & CTX_STAMP_BYTES & ~bytes ? old & ~bytes : 0;
        else if (verdict == CTX_CONTEST_RECORD)
          cell->stamps[i] = old | (contested = CTX_STAMP_CONTESTED);
        is_spare = verdict == CTX_SPARE_RECORD && !(old & CTX_STAMP_BYTES & ~bytes);
      }
      if (old ? is_spare && !empty : !empty || *empty) {
        empty = &cell->stamps[i];
        empty_label = &cell->labels[i];
      }
    }
    last = cell;
  } while (__builtin_expect((cell = ctx_cell_after(history, cell)) != NULL, 0));
  if (same) {
    *same |= bytes | contested;
  } else if (empty) {
    *empty_label = label;
    *empty = stamp | contested;
  } else if ((cell = ctx_history_extend(history, head, last))) {
    cell->labels[0] = label;
    cell->stamps[0] = stamp | contested;
  }
  ctx_cell_unlock(head, flags);
}

/* `kind` is a stamp with no bytes. */
CTX_INLINE void ctx_history_record(struct ctx_history *history, struct ctxsan_self *self,
                                   uintptr_t address, uint64_t size, uint64_t kind, uint32_t label,
                                   ctx_judge *judge, void *access) {
  for (uintptr_t end = address + size; address < end; address = ctx_next_cell_address(address)) {
    struct ctx_cell *head = ctx_cell_at(self, address), *cell = head;
    uint64_t stamp = kind | ctx_bytes_in_cell(address, end - address);
    while (cell && !ctx_cell_covers(cell, stamp, label, kind & CTX_STAMP_STORE))
      cell = ctx_cell_after(history, cell);
    if (head && !cell)
      ctx_cell_record(history, head, stamp, label, judge, access);
  }
}

/* The next run of addresses whose cells may have records; it begins at or past `end` if there is
 * none. This skips the untouched shadow of a large block without bringing it into memory. */
uintptr_t ctx_history_next(struct ctxsan_self *self, uintptr_t at, uintptr_t end,
                           uintptr_t *run_end);

#endif
