#include "analyses/sync/needs.h"

#include "common/support/map.h"

enum { BUCKETS = 1 << 18, ENTRIES = 1 << 22, PASSAGES = 1 << 10 };

/* Locks, uses and sections are interned in one table, by two words, and are never removed. */
static struct entry {
  uint64_t key[2];
  uint32_t next;
  union {
    struct ctx_guardian guardian;
    struct ctx_use use;
  };
} *entries;
static _Atomic uint32_t *buckets;
static _Atomic uint64_t entry_count;

/* The last barriers that the threads of a slot came to. */
static struct passages {
  uint64_t count;
  struct passage {
    const struct ctx_guardian *barrier;
    uint64_t round;
    uint64_t epoch; /* The last before it leaves, for it may run tasks as it waits. */
    uint64_t *row;  /* Where it is counted as wasted. */
    bool is_needed, is_left;
  } ring[PASSAGES];
} **passages;
static uint32_t slot_limit;
static uint64_t round_count;
static struct ctxsan_lock barriers_lock;

void ctx_needs_on_start(void) {
  entries = ctxsan_map(ENTRIES * sizeof *entries);
  buckets = ctxsan_map(BUCKETS * sizeof *buckets);
  passages = ctxsan_map(CTX_SLOTS * sizeof *passages);
  if (!entries || !buckets || !passages)
    ctxsan_refuse("there is no memory for 'sync'; raise the limit (ulimit -v)");
}

/* Returns its index, or 0. A new entry is a copy of `wanted`. */
static uint32_t intern(struct entry wanted) {
  uint64_t hash = ctx_hash(ctx_hash(0, wanted.key[0]), wanted.key[1]);
  _Atomic uint32_t *bucket = &buckets[(hash >> 32) % BUCKETS];
  uint64_t made = 0;
  for (wanted.next = *bucket;;) {
    for (uint32_t i = wanted.next; i; i = entries[i].next)
      if (entries[i].key[0] == wanted.key[0] && entries[i].key[1] == wanted.key[1])
        return i;
    if (!made && (made = ++entry_count) >= ENTRIES) {
      ctxsan_lose(
          "locks",
          "There were millions of locks, and the later ones are taken as needed. Watch less "
          "of the run, with sample or start=0.",
          1);
      return 0;
    }
    entries[made] = wanted;
    if (atomic_compare_exchange_strong(bucket, &wanted.next, made))
      return made;
  }
}

static struct ctx_guardian *guardian_at(uintptr_t address) {
  uint32_t index = intern((struct entry){{0, address}, .guardian = {.address = address}});
  return index ? &entries[index].guardian : NULL;
}

static void count_wasted(uint64_t *row) {
  __atomic_fetch_add(&row[CTX_SYNC_WASTED], 1, __ATOMIC_RELAXED);
}

/* A fork or a reset may have made the row zero since. */
static void take_back(uint64_t *row, uint64_t count) {
  uint64_t *wasted = &row[CTX_SYNC_WASTED], old = __atomic_load_n(wasted, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(wasted, &old, old > count ? old - count : 0, true,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

/* ---- Locks --------------------------------------------------------------------------------- */

struct ctx_use *ctx_use_of(uint64_t *row, uintptr_t lock) {
  struct ctx_guardian *guardian = guardian_at(lock);
  uint32_t index =
      guardian ? intern((struct entry){{(uintptr_t)row, lock}, .use = {guardian, row, 0, false}})
               : 0;
  return index ? &entries[index].use : NULL;
}

static void settle(struct ctx_use *use) { take_back(use->row, atomic_exchange(&use->wasted, 0)); }

void ctx_use_happens(struct ctx_use *use) {
  if (use->is_needed || ctx_order_is_lost)
    return;
  count_wasted(use->row);
  use->wasted++;
  if (use->is_needed)
    settle(use);
}

void ctx_use_is_needed(struct ctx_use *use) {
  if (use->is_needed)
    return;
  use->is_needed = true;
  settle(use);
}

/* A section's key is its innermost use, and the section around that. */
uint32_t ctx_section_with(uint32_t section, struct ctx_use *use) {
  uint32_t inner = intern((struct entry){.key = {(uintptr_t)use, section}});
  if (!inner)
    ctx_use_is_needed(use);
  return inner ? inner : section;
}

bool ctx_credit_common_locks(uint32_t a, uint32_t b) {
  bool is_found = false;
  for (; a; a = entries[a].key[1])
    for (uint32_t other = b; other; other = entries[other].key[1]) {
      struct ctx_use *ours = (struct ctx_use *)entries[a].key[0];
      struct ctx_use *theirs = (struct ctx_use *)entries[other].key[0];
      if (ours->lock != theirs->lock)
        continue;
      ctx_use_is_needed(ours);
      ctx_use_is_needed(theirs);
      is_found = true;
    }
  return is_found;
}

/* ---- Barriers. Rounds are numbered across all of them, as they begin to gather. -------------- */

static uint64_t oldest(const struct passages *passed) {
  return passed->count > PASSAGES ? passed->count - PASSAGES : 0;
}

static struct passage *passage_in(struct passages *passed, uint64_t round) {
  for (uint64_t i = passed ? passed->count : 0; passed && i-- > oldest(passed);) {
    enum { MOST_OUT_OF_ORDER = 8 };
    if (passed->ring[i % PASSAGES].round == round)
      return &passed->ring[i % PASSAGES];
    if (i + MOST_OUT_OF_ORDER < passed->count &&
        passed->ring[(i + MOST_OUT_OF_ORDER) % PASSAGES].round < round)
      break;
  }
  return NULL;
}

void ctx_barrier_reset(uintptr_t address) {
  struct ctx_guardian *barrier = guardian_at(address);
  if (barrier)
    barrier->released = 0;
}

void ctx_barrier_arrive(const struct ctx_timeline *thread, const struct ctxsan_sync *sync) {
  struct ctx_guardian *barrier = guardian_at(sync->object);
  uint32_t slot = thread->slot_index;
  if (!barrier || !slot)
    return;
  ctxsan_lock(&barriers_lock);
  if (!passages[slot])
    passages[slot] = ctxsan_map(sizeof **passages);
  struct passages *passed = passages[slot];
  if (!barrier->released)
    barrier->released = ++round_count;
  if (passed) {
    struct passage *last = &passed->ring[(passed->count - 1) % PASSAGES];
    if (!last->is_left)
      last->epoch = ctx_epoch(thread);
    passed->ring[passed->count % PASSAGES] =
        (struct passage){.barrier = barrier, .round = barrier->released, .epoch = UINT64_MAX};
    passed->count++;
  }
  slot_limit = slot < slot_limit ? slot_limit : slot + 1;
  ctxsan_unlock(&barriers_lock);
}

/* The first to leave closes the round. A task that ran within the barrier may have come to others.
 */
void ctx_barrier_leave(struct ctxsan_self *self, const struct ctx_timeline *thread,
                       const struct ctxsan_sync *sync) {
  struct ctx_guardian *barrier = guardian_at(sync->object);
  struct passages *passed = passages[thread->slot_index];
  struct passage *passage = NULL;
  for (uint64_t i = passed ? passed->count : 0; passed && !passage && i-- > oldest(passed);)
    if (passed->ring[i % PASSAGES].barrier == barrier)
      passage = &passed->ring[i % PASSAGES];
  if (!passage || passage->is_left)
    return;
  uint64_t *row = sync->flags & CTXSAN_SYNC_LIBRARY ? NULL : ctxsan_row(self, sync->context);
  ctxsan_lock(&barriers_lock);
  if (barrier->released == passage->round)
    barrier->released = 0;
  passage->epoch = ctx_epoch(thread);
  passage->is_left = true;
  if (row)
    row[CTX_SYNC_OPERATIONS]++;
  if (row && !passage->is_needed && !ctx_order_is_lost)
    count_wasted(passage->row = row);
  ctxsan_unlock(&barriers_lock);
}

static void credit_round(uint64_t round) {
  ctxsan_lock(&barriers_lock);
  for (uint32_t slot = 1; slot < slot_limit; slot++) {
    struct passage *passage = passage_in(passages[slot], round);
    if (!passage)
      continue;
    if (passage->row)
      take_back(passage->row, 1);
    passage->row = NULL;
    passage->is_needed = true;
  }
  ctxsan_unlock(&barriers_lock);
}

/* The other thread's passages are read unlocked. One that changes meanwhile is a thousand barriers
 * old, and can only credit the wrong round. */
bool ctx_credit_barrier(uint32_t slot, uint64_t stamp) {
  struct passages *ours = passages[slot], *theirs = passages[ctx_slot_of(stamp)];
  if (!ours || !theirs)
    return false;
  uint64_t epoch = ctx_epoch_of(stamp), end = theirs->count, first = oldest(theirs);
  for (uint64_t high = end; first < high;) {
    uint64_t middle = high - first > 4 && high == end ? high - 3 : (first + high) / 2;
    if (theirs->ring[middle % PASSAGES].epoch < epoch)
      first = middle + 1;
    else
      high = middle;
  }
  for (; first < end; first++) {
    const struct passage *shared = passage_in(ours, theirs->ring[first % PASSAGES].round);
    if (!shared || !shared->is_left)
      continue;
    if (!shared->is_needed)
      credit_round(shared->round);
    return true;
  }
  return false;
}
