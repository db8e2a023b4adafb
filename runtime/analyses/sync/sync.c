/* sync.c: lock acquisitions and barriers that ordered no communication between threads.
 *
 * Two threads communicate when they touch a byte, one of them with a store. Each operation counts
 * as wasted when it happens, and that is taken back when some communication turns out to need it:
 *   1. a lock that both accesses were made under; or else,
 *   2. nothing, if the creation or joining of threads orders the accesses; or else,
 *   3. the first barrier that both threads passed between them; or else,
 *   4. the first lock that the later thread took over from the earlier.
 * A barrier is judged round by round. A lock is judged by its uses: all that one thread takes it
 * from one path stand or fall together, since which of them meets another thread is only luck. */
#include "analyses/sync/needs.h"
#include "common/support/basics.h"
#include "common/support/only_thread.h"
#include "common/support/starts.h"
#include "ctxsan/inline.h"

#include <string.h>

static const struct ctxsan_metric metrics[] = {
    [CTX_SYNC_OPERATIONS] = {"operations", "operations", "Lock acquisitions and waits at barriers.",
                             .is_base = true},
    [CTX_SYNC_WASTED] = {"wasted", "operations",
                         .help =
                             "Those that ordered no communication between threads in this run."},
    {0}};

enum { MOST_HELD = 16, HANDOVERS = 64, MOST_KEPT = 8 };

struct state {
  struct ctx_timeline thread;
  struct ctx_use *held[MOST_HELD];
  unsigned held_count;
  uint32_t section; /* The label of its accesses: the locks that it holds. */
  uint64_t handover_count;
  struct handover {
    uint64_t released; /* The other thread's epoch. */
    struct ctx_use *theirs, *ours;
  } handovers[HANDOVERS];
};

static struct ctx_order order; /* Of creation and joining alone. */
static struct ctx_history history;

/* ---- Communication ------------------------------------------------------------------------- */

struct access {
  struct state *state;
  uint64_t kind;
  unsigned kept;
  bool may_hand_over;
};

static void credit_handover(const struct state *state, uint64_t old) {
  const struct handover *first = NULL;
  for (uint64_t i = state->handover_count; i-- > 0 && state->handover_count - i <= HANDOVERS;) {
    const struct handover *handover = &state->handovers[i % HANDOVERS];
    if (ctx_slot_of(handover->released) != ctx_slot_of(old))
      continue;
    if (handover->released < ctx_epoch_of(old))
      continue;
    if (handover->ours->is_needed && handover->theirs->is_needed)
      return;
    first = handover;
  }
  if (first) {
    ctx_use_is_needed(first->ours);
    ctx_use_is_needed(first->theirs);
  }
}

__attribute__((noinline)) static void communicate(const struct access *access, uint64_t old,
                                                  uint32_t section) {
  const struct state *state = access->state;
  if (!ctx_credit_common_locks(state->section, section) && !ctx_is_after(&state->thread, old) &&
      !ctx_credit_barrier(state->thread.slot_index, old) && access->may_hand_over)
    credit_handover(state, old);
}

/* A few records of other critical sections stay, since each may yet be found to be needed. */
CTX_INLINE enum ctx_verdict judge(void *data, uint64_t old, uint32_t section) {
  struct access *access = data;
  const struct ctx_timeline *thread = &access->state->thread;
  bool is_own = ctx_slot_of(old) == thread->slot_index && old >= thread->first_epoch;
  bool stores = access->kind & CTX_STAMP_STORE;
  if (!is_own && (stores || old & CTX_STAMP_STORE))
    communicate(access, old, section);
  if (!stores && (old & CTX_STAMP_STORE || !ctx_is_after(thread, old)))
    return CTX_KEEP_RECORD;
  return section && section != access->state->section && access->kept++ < MOST_KEPT
             ? CTX_KEEP_RECORD
             : CTX_REPLACE_RECORD;
}

__attribute__((noinline)) static void record(struct ctxsan_self *self, uintptr_t address,
                                             uint64_t size, uint64_t kind, bool may_hand_over) {
  struct state *state = self->state;
  uint64_t epoch = ctx_epoch_to_record(&order, self, &state->thread);
  for (uintptr_t end = address + size, stop; epoch && address < end; address = stop) {
    struct access access = {state, epoch | kind, 0, may_hand_over};
    stop = ctx_min(ctx_next_cell_address(address), end);
    ctx_history_record(&history, self, address, stop - address, access.kind, state->section, judge,
                       &access);
  }
}

CTX_INLINE void on_access(struct ctxsan_self *self, const struct ctxsan_access *event,
                          uint64_t kind) {
  if (ctx_is_only_thread())
    return;
  const struct state *state = self->state;
  struct ctx_cell *cell = ctx_first_cell(self, event);
  bool is_atomic = event->flags & CTXSAN_ACCESS_ATOMIC;
  if (!cell ||
      !ctx_cells_cover(cell, event, ctx_epoch(&state->thread) | kind, state->section, kind))
    record(self, event->address, event->size, kind, !is_atomic);
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  on_access(self, load, 0);
}

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  on_access(self, store, CTX_STAMP_STORE);
}

/* What we cannot see may touch anything. It is taken as a store to one variable that all threads
 * share, and to one for each lock that is held. OpenMP's own calls only do what they are asked. */
static void on_unseen(struct ctxsan_self *self, ctxsan_context context) {
  static uint64_t world;
  const struct state *state = self->state;
  const char *callee = ctxsan_site_of(context).callee;
  if (ctx_starts_with(callee, "omp_") || ctx_starts_with(callee, "__kmpc_"))
    return;
  record(self, (uintptr_t)&world, 1, CTX_STAMP_STORE, false);
  for (unsigned i = 0; i < state->held_count; i++)
    record(self, (uintptr_t)state->held[i]->lock, 1, CTX_STAMP_STORE, false);
}

/* ---- Locks --------------------------------------------------------------------------------- */

static void change_section(struct state *state) {
  state->section = 0;
  for (unsigned i = 0; i < state->held_count; i++)
    state->section = ctx_section_with(state->section, state->held[i]);
  ctx_next_epoch(&state->thread);
}

static void take_over(struct state *state, struct ctx_use *use) {
  struct handover handover = {use->lock->released, use->lock->last_use, use};
  if (handover.theirs && ctx_slot_of(handover.released) != state->thread.slot_index)
    state->handovers[state->handover_count++ % HANDOVERS] = handover;
}

static void on_acquire(struct ctxsan_self *self, const struct ctxsan_sync *sync) {
  struct state *state = self->state;
  uint64_t *row = ctxsan_row(self, sync->context);
  row[CTX_SYNC_OPERATIONS]++;
  struct ctx_use *use = ctx_use_of(row, sync->object);
  if (!use)
    return;
  if (state->held_count == MOST_HELD) {
    ctx_use_is_needed(use);
    return;
  }
  ctx_use_happens(use);
  take_over(state, use);
  state->held[state->held_count++] = use;
  change_section(state);
}

/* A condition variable cannot do without its mutex. */
static void on_lock(struct ctxsan_self *self, const struct ctxsan_sync *sync) {
  struct state *state = self->state;
  bool acquires = sync->operation == CTXSAN_SYNC_ACQUIRE, waits = sync->flags & CTXSAN_SYNC_WAITS;
  if (acquires && !waits) {
    if (!(sync->flags & CTXSAN_SYNC_LIBRARY))
      on_acquire(self, sync);
    return;
  }
  unsigned index = state->held_count;
  while (index && state->held[index - 1]->lock->address != sync->object)
    index--;
  if (!index)
    return;
  struct ctx_use *use = state->held[index - 1];
  if (acquires) {
    take_over(state, use);
    return;
  }
  use->lock->released = ctx_epoch(&state->thread);
  use->lock->last_use = use;
  if (waits)
    ctx_use_is_needed(use);
  else
    for (state->held_count--; index <= state->held_count; index++)
      state->held[index - 1] = state->held[index];
  change_section(state);
}

/* ---- The client ---------------------------------------------------------------------------- */

static void on_sync(struct ctxsan_self *self, const struct ctxsan_sync *sync) {
  struct state *state = self->state;
  bool is_lock = sync->kind == CTXSAN_SYNC_MUTEX || sync->kind == CTXSAN_SYNC_RWLOCK;
  if (sync->kind == CTXSAN_SYNC_THREAD || sync->kind == CTXSAN_SYNC_TEAM) {
    ctx_order_on_sync(&order, self, &state->thread, sync);
    return;
  }
  if (!state->thread.runner)
    ctx_order_catch_up(&order, self, &state->thread);
  if (sync->operation == CTXSAN_SYNC_UNSEEN) {
    if (!ctx_is_only_thread())
      on_unseen(self, sync->context);
  } else if (sync->operation == CTXSAN_SYNC_ARRIVE) {
    ctx_barrier_arrive(&state->thread, sync);
  } else if (sync->operation == CTXSAN_SYNC_LEAVE) {
    ctx_barrier_leave(self, &state->thread, sync);
    ctx_next_epoch(&state->thread);
  } else if (sync->operation == CTXSAN_SYNC_RESET && sync->kind == CTXSAN_SYNC_BARRIER) {
    ctx_barrier_reset(sync->object);
  } else if (is_lock && sync->operation <= CTXSAN_SYNC_RELEASE) {
    on_lock(self, sync);
  }
}

static void on_start(struct ctxsan_client *client) {
  (void)client;
  ctx_order_on_start(&order);
  ctx_needs_on_start();
}

static void on_thread_begin(struct ctxsan_self *self) {
  ctx_order_on_thread_begin(&order, &((struct state *)self->state)->thread);
}

static void on_thread_end(struct ctxsan_self *self) {
  ctx_order_on_thread_end(&order, self, &((struct state *)self->state)->thread);
}

static void on_resume(struct ctxsan_self *self) {
  struct state *state = self->state;
  state->held_count = 0;
  change_section(state);
}

CTXSAN_INLINE_HOOKS(hooks, on_load, on_store);

static struct ctxsan_client needless_sync = {
    .abi = CTXSAN_CLIENT_ABI,
    .name = "sync",
    .help = "Locks and barriers that ordered no communication. This is one run's evidence, not "
            "proof.",
    .metrics = metrics,
    .state_size = sizeof(struct state),
    .shadow_size = sizeof(struct ctx_cell),
    .shadow_unit = CTX_CELL_BYTES,
    .on_start = on_start,
    .on_thread_begin = on_thread_begin,
    .on_thread_end = on_thread_end,
    .on_resume = on_resume,
    .on_load = on_load,
    .on_store = on_store,
    .on_sync = on_sync,
    .hooks = &hooks};
CTXSAN_REGISTER(needless_sync);
