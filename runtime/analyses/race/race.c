/* race.c: two accesses to a byte, one of them a store and not both atomic, with no happens-before
 * order. A record's label is its context, so both paths are whole however old the first is.
 * All that a program does before its second thread is before everything else, and is skipped. */
#include "analyses/race/tasks.h"
#include "common/support/basics.h"
#include "common/support/only_thread.h"
#include "common/support/starts.h"
#include "ctxsan/inline.h"

#include <string.h>

enum { RACES, SPECULATIVE };

/* In cells. The processor's own prefetcher stops at each page, which stands for only 512 bytes. */
enum { AHEAD = 16 };

static const struct ctxsan_metric metrics[] = {
    [RACES] = {"races", "accesses",
               .help = "Accesses that conflict with an unordered earlier one."},
    [SPECULATIVE] = {"speculative", "accesses",
                     .help = "The same, where the optimiser may have added the load."},
    {0}};

static struct ctx_order order;
static struct ctx_history history;

static struct ctx_timeline *timeline_of(const struct ctxsan_self *self) {
  return &((struct ctx_tasks *)self->state)->now;
}

struct access {
  struct ctxsan_self *self;
  const struct ctx_timeline *thread;
  uint64_t kind;
  ctxsan_context context;
  unsigned met_count;
  ctxsan_context met[8]; /* A wide access races with each earlier context once. */
};

__attribute__((noinline)) static void report(struct access *access, ctxsan_context earlier) {
  enum { MOST = sizeof access->met / sizeof *access->met };
  for (unsigned i = 0; i < access->met_count && i < MOST; i++)
    if (access->met[i] == earlier)
      return;
  access->met[access->met_count++ % MOST] = earlier;
  struct ctxsan_key key = {access->context, earlier, access->self->object, 0};
  bool is_doubtful =
      ctxsan_site_of(earlier).is_speculative || ctxsan_site_of(access->context).is_speculative;
  if (!ctx_order_is_lost)
    ctxsan_row_at(access->self, key)[is_doubtful ? SPECULATIVE : RACES]++;
}

/* An access takes the place of one that it follows, or races with, if it conflicts with as much. It
 * may also take that of another task of its thread, so that what many tasks read stays small. */
CTX_INLINE enum ctx_verdict judge(void *data, uint64_t old, uint32_t earlier) {
  struct access *access = data;
  uint64_t new = access->kind;
  bool is_as_strong = !(old & ~new & CTX_STAMP_STORE) && !(new & ~old & CTX_STAMP_ATOMIC);
  if (__builtin_expect(ctx_is_after(access->thread, old), 1))
    return is_as_strong ? CTX_REPLACE_RECORD : CTX_KEEP_RECORD;
  if (!((old | new) & CTX_STAMP_STORE) || old & new & CTX_STAMP_ATOMIC)
    return is_as_strong && order.hosts[ctx_slot_of(old)] == order.hosts[access->thread->slot_index]
               ? CTX_SPARE_RECORD
               : CTX_KEEP_RECORD;
  report(access, earlier);
  return is_as_strong ? CTX_REPLACE_RECORD : CTX_CONTEST_RECORD;
}

CTX_INLINE bool begin(struct access *access, struct ctxsan_self *self, uintptr_t address,
                      uint64_t kind, ctxsan_context context) {
  if (ctx_tasks_is_local(self->state, address))
    ctx_tasks_merge(self->state);
  uint64_t epoch = ctx_epoch_to_record(&order, self, timeline_of(self));
  access->self = self;
  access->thread = timeline_of(self);
  access->kind = epoch | kind;
  access->context = context;
  access->met_count = 0;
  return epoch;
}

__attribute__((noinline)) static void record_range(struct access *access, uintptr_t address,
                                                   uint64_t size) {
  ctx_history_record(&history, access->self, address, size, access->kind, access->context, judge,
                     access);
}

__attribute__((noinline)) static void record_any(struct ctxsan_self *self, uintptr_t address,
                                                 uint64_t size, uint64_t kind,
                                                 ctxsan_context context) {
  struct access access;
  if (!ctx_is_only_thread() && begin(&access, self, address, kind, context))
    record_range(&access, address, size);
}

/* What ctx_cell_record would do for a plain access that meets no race and finds a place, but with
 * no calls and so no frame. Otherwise it is false, and has at most replaced what the access
 * follows. */
CTX_INLINE bool record_quietly(const struct ctx_timeline *thread, struct ctx_cell *cell,
                               uint64_t stamp, ctxsan_context context, bool is_store) {
  uint8_t flags = atomic_exchange_explicit(&cell->flags, CTX_CELL_LOCKED, memory_order_acquire);
  if (__builtin_expect(flags & CTX_CELL_LOCKED, 0))
    return false;
  uint64_t bytes = stamp & CTX_STAMP_BYTES;
  unsigned place = CTX_CELL_RECORDS, same = CTX_CELL_RECORDS;
  bool is_quiet = false;
  if (__builtin_expect(cell->next, 0))
    goto unlock;
#pragma GCC unroll 5
  for (unsigned i = CTX_CELL_RECORDS; i-- > 0;) {
    uint64_t old = cell->stamps[i];
    if ((old ^ stamp) <= CTX_STAMP_BYTES && cell->labels[i] == context) {
      stamp |= old;
      same = i;
    } else if (old & bytes && (is_store || !(old & CTX_STAMP_STORE))) {
      if (ctx_is_after(thread, old))
        cell->stamps[i] = old = old & CTX_STAMP_BYTES & ~bytes ? old & ~bytes : 0;
      else if (is_store)
        goto unlock;
    } else if (old & bytes && !ctx_is_after(thread, old)) {
      goto unlock;
    }
    place = old ? place : i;
  }
  place = same < CTX_CELL_RECORDS ? same : place;
  if ((is_quiet = place < CTX_CELL_RECORDS)) {
    cell->labels[place] = context;
    cell->stamps[place] = stamp;
  }
unlock:
  ctx_cell_unlock(cell, flags);
  return is_quiet;
}

/* The cells of an access of up to 16 bytes, with 8 bits of `bytes` for each. */
CTX_INLINE void record_cells(struct ctxsan_self *self, struct ctx_cell *cell, uintptr_t address,
                             uint32_t size, ctxsan_context context, uint64_t kind) {
  const struct ctx_tasks *thread = self->state;
  if (__builtin_expect(!thread->now.slot_index || ctx_tasks_is_local(thread, address), 0))
    return record_any(self, address, size, kind, context);
  uint64_t stamp = (thread->now.slot->last_used = ctx_epoch(&thread->now)) | kind;
  __builtin_prefetch(cell + AHEAD, 1);
  for (uint32_t bytes = ctx_bytes_in_cells(address, size); bytes; bytes >>= CTX_CELL_BYTES, cell++)
    if (!record_quietly(&thread->now, cell, stamp | (bytes & CTX_STAMP_BYTES), context, kind))
      return record_any(self, address, size, kind, context);
}

__attribute__((noinline)) static void record_load(struct ctxsan_self *self, struct ctx_cell *cell,
                                                  uintptr_t address, uint32_t size,
                                                  ctxsan_context context) {
  record_cells(self, cell, address, size, context, 0);
}

__attribute__((noinline)) static void record_store(struct ctxsan_self *self, struct ctx_cell *cell,
                                                   uintptr_t address, uint32_t size,
                                                   ctxsan_context context) {
  record_cells(self, cell, address, size, context, CTX_STAMP_STORE);
}

/* A destructor first stores the table of methods that its object already has. Other threads may
 * still be calling through that, until the destructor has joined them. */
CTX_INLINE bool keeps_vtable(const struct ctxsan_access *store) {
  return store->lane == CTXSAN_LANE_INTEGER && store->size % sizeof(void *) == 0 && store->old &&
         ctxsan_bits(store->value, sizeof(void *)) &&
         !memcmp(store->old, store->value, store->size) &&
         ctxsan_site_of(store->context).stores_vtable;
}

CTX_INLINE void on_access(struct ctxsan_self *self, const struct ctxsan_access *event,
                          uint64_t kind) {
  struct ctx_cell *cell = ctx_first_cell(self, event);
  uint64_t stamp = ctx_epoch(timeline_of(self)) | kind;
  if (__builtin_expect(cell != NULL, 1)) {
    if (event->size > CTX_CELL_BYTES) {
      __builtin_prefetch(cell + AHEAD);
      __builtin_prefetch(cell + AHEAD + 1);
    }
    if (ctx_cells_cover(cell, event, stamp, event->context, kind))
      return;
  }
  if (kind && keeps_vtable(event))
    return;
  if (cell && !cell->next)
    (kind ? record_store : record_load)(self, cell, event->address, event->size, event->context);
  else
    record_any(self, event->address, event->size,
               kind | (event->flags & CTXSAN_ACCESS_ATOMIC ? CTX_STAMP_ATOMIC : 0), event->context);
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  on_access(self, load, 0);
}

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  on_access(self, store, CTX_STAMP_STORE);
}

/* A library that frees a block may have ordered that by means that we do not see. */
static bool is_freed_by_program(ctxsan_context context) {
  static const char prefixes[][8] = {"free", "_Zd", "realloc", "munmap", "ctxsan_"};
  const char *callee = ctxsan_site_of(context).callee;
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (ctx_starts_with(callee, prefixes[i]))
      return true;
  return false;
}

/* Freeing stores to all of a block. Past its head, that is recorded only where there are records
 * already: most of a large block may never have been touched. */
static void on_free(struct ctxsan_self *self, const struct ctxsan_allocation *block) {
  enum { HEAD = 1024 };
  struct access access;
  if (ctx_is_only_thread() || !is_freed_by_program(block->context) ||
      !begin(&access, self, block->address, CTX_STAMP_STORE, block->context))
    return;
  uintptr_t at = block->address, end = at + block->size;
  uint64_t head = block->size < HEAD ? block->size : HEAD - at % CTX_CELL_BYTES;
  record_range(&access, at, head);
  at += head;
  for (uintptr_t run_end; (at = ctx_history_next(self, at, end, &run_end)) < end;)
    for (; at < run_end; at += CTX_CELL_BYTES) {
      const struct ctx_cell *cell = ctx_cell_at(self, at);
      if (cell && !ctx_cell_is_empty(cell))
        record_range(&access, at, ctx_min(end - at, CTX_CELL_BYTES));
    }
}

static void on_sync(struct ctxsan_self *self, const struct ctxsan_sync *sync) {
  if (ctx_is_only_thread() && sync->kind != CTXSAN_SYNC_THREAD)
    return;
  ctx_tasks_on_sync(&order, self, sync);
  /* Threads may use a lock together, but none while it is made, destroyed or freed. */
  if (sync->operation == CTXSAN_SYNC_USE)
    record_any(self, sync->object, 1, CTX_STAMP_ATOMIC, sync->context);
  else if (sync->operation == CTXSAN_SYNC_CHANGE)
    record_any(self, sync->object, 1, CTX_STAMP_STORE, sync->context);
  else if (sync->operation < CTXSAN_SYNC_UNSEEN)
    ctx_order_on_sync(&order, self, timeline_of(self), sync);
}

static void on_start(struct ctxsan_client *client) {
  (void)client;
  ctx_order_on_start(&order);
}

static void on_thread_begin(struct ctxsan_self *self) {
  ctx_order_on_thread_begin(&order, timeline_of(self));
}

static void on_thread_end(struct ctxsan_self *self) { ctx_tasks_on_thread_end(&order, self); }

static void catch_up(struct ctxsan_self *self) {
  ctx_tasks_leave(self->state);
  ctx_order_catch_up(&order, self, timeline_of(self));
}

CTXSAN_INLINE_HOOKS(hooks, on_load, on_store);

static struct ctxsan_client race = {.abi = CTXSAN_CLIENT_ABI,
                                    .flags = CTXSAN_NEEDS_THREADS,
                                    .name = "race",
                                    .help = "Two accesses, one a store, that nothing orders.",
                                    .metrics = metrics,
                                    .state_size = sizeof(struct ctx_tasks),
                                    .shadow_size = sizeof(struct ctx_cell),
                                    .shadow_unit = CTX_CELL_BYTES,
                                    .on_start = on_start,
                                    .on_thread_begin = on_thread_begin,
                                    .on_thread_end = on_thread_end,
                                    .on_resume = catch_up,
                                    .on_fork = catch_up,
                                    .on_load = on_load,
                                    .on_store = on_store,
                                    .on_free = on_free,
                                    .on_sync = on_sync,
                                    .hooks = &hooks};
CTXSAN_REGISTER(race);
