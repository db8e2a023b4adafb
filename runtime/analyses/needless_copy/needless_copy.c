/* needless_copy.c: finds copies on the heap that a reference or a move would have served for.
 * docs/analyses.md has the rules.
 *
 * It hears of no access. As a block is freed, the history of its bytes says whether it was changed
 * since it was made as a copy, and whether it was read since a copy was made of it. */
#include "analyses/needless_copy/members.h"
#include "analyses/shared/blocks.h"

enum { BYTES, WASTED, MOVABLE, UNCHECKED, METRICS };

static const struct ctxsan_metric metrics[] = {
    [BYTES] = {"bytes", "bytes", "The heap blocks that copies allocated.", .is_base = true},
    [WASTED] = {"wasted", "bytes", .help = "Those that a reference or a move would spare."},
    [MOVABLE] = {"movable", "bytes", .help = "The wasted ones whose source was not read again."},
    [UNCHECKED] = {"unchecked", "bytes", .help = "The wasted ones whose source is unknown."},
    {0}};

/* One place that copies. A deep copy is judged whole, and so are copies that live together. */
struct copy {
  uint32_t epoch;
  ctxsan_context context;
  bool is_plain; /* A memcpy into a new block, not a constructor or an assignment. */

  /* For a reference: what it made since none of its blocks was live. */
  uint64_t live, bytes;
  bool is_needed, is_checked;
  uint64_t outlived; /* The source of its block that was freed last, until that is copied again. */

  /* For a move: what it made since it last lost a source, and the sources freed since. */
  uint64_t fresh, fresh_bytes, dead_sources;
};

struct cell {
  struct copy *copy;
  uint32_t key, epoch;
  uint64_t source : 63;  /* Or 0 if that is unknown. */
  uint64_t is_short : 1; /* The block has one more byte, as for a string's end. */
};

static struct cell cells[CTX_BLOCK_CELLS];
/* Every free asks, and most blocks are no copies, so the answer must be in the cache. */
static bool is_taken[CTX_BLOCK_CELLS];
static uint32_t gaps;

/* The row of a context. One that is keyed by a copy's name has only `copy`. */
struct site {
  uint64_t values[METRICS];
  struct copy *copy;
  bool is_known, destroys, is_linking, is_container;
};

struct state {
  uint32_t epoch;
  bool has_copied;
  uint64_t newest_size;
  struct ctx_member_frames frames;
};

__attribute__((noinline)) static void learn(struct ctxsan_self *self, struct site *site,
                                            ctxsan_context context) {
  struct ctx_members members = ctx_members_at(context, &((struct state *)self->state)->frames);
  site->is_known = true;
  site->destroys = members.destroys;
  site->is_linking = members.is_linking;
  site->is_container = members.is_container;
  if (!members.copy)
    return;
  struct site *named = ctx_hashed_row(self, members.copy);
  if (!named->copy)
    named->copy = ctxsan_take(sizeof *named->copy);
  site->copy = named->copy;
}

static inline struct site *site_at(struct ctxsan_self *self, ctxsan_context context) {
  struct site *site = (struct site *)ctxsan_row_at(self, (struct ctxsan_key){.context = context});
  if (!site->is_known)
    learn(self, site, context);
  return site;
}

/* Another thread may take the cell at any time, so this gives its value: all zero unless the block
 * is a copy that this thread made. */
static inline struct cell cell_of(const struct state *state, uintptr_t address) {
  if (!state->has_copied || !is_taken[ctx_block_index(address)])
    return (struct cell){0};
  struct cell cell = cells[ctx_block_index(address)];
  bool is_own = cell.copy && cell.epoch == state->epoch && cell.copy->epoch == state->epoch &&
                cell.key == ctx_block_key(address, &gaps);
  return is_own ? cell : (struct cell){0};
}

static void forget_fresh(struct copy *copy) {
  copy->fresh = copy->fresh_bytes = copy->dead_sources = 0;
}

static void add_block(struct ctxsan_self *self, struct site *site, ctxsan_context context,
                      uintptr_t address) {
  struct state *state = self->state;
  struct copy *copy = site->copy;
  struct cell *cell = &cells[ctx_block_index(address)], old = *cell;
  if (old.copy && old.epoch == state->epoch && old.copy->epoch == state->epoch && old.copy->live) {
    old.copy->is_needed = true; /* One of its blocks can no longer be judged. */
    old.copy->live--;
  }
  if (copy->epoch != state->epoch || !copy->live)
    *copy = (struct copy){.epoch = state->epoch, .context = context, .is_plain = copy->is_plain};
  if (copy->dead_sources)
    forget_fresh(copy);
  site->values[BYTES] += state->newest_size;
  copy->live++, copy->bytes += state->newest_size;
  copy->fresh++, copy->fresh_bytes += state->newest_size;
  state->has_copied = is_taken[ctx_block_index(address)] = true;
  *cell = (struct cell){copy, ctx_block_key(address, &gaps), .epoch = state->epoch};
}

static void filled(struct ctxsan_self *self, const struct ctxsan_block *block) {
  const struct state *state = self->state;
  uint64_t size = state->newest_size;
  if (size - block->size > 1)
    return;
  if (size == block->size && !cell_of(state, block->address).copy) {
    struct site *site = site_at(self, block->context);
    if (!site->copy && !site->is_container) {
      site->copy = ctxsan_take(sizeof *site->copy);
      if (site->copy)
        site->copy->is_plain = true;
    }
    if (site->copy && site->copy->is_plain)
      add_block(self, site, block->context, block->address);
  }
  struct cell cell = cell_of(state, block->address);
  if (!cell.copy)
    return;
  if (cell.source) { /* It is a buffer, which is filled again. */
    cell.copy->is_needed = true;
    forget_fresh(cell.copy);
  }
  if (cell.copy->outlived == block->source)
    cell.copy->outlived = 0;
  cell.source = block->source;
  cell.is_short = size != block->size;
  cells[ctx_block_index(block->address)] = cell;
}

/* Whether none but the copy and destructors made the last loads, or stores, of a block's bytes. */
static bool is_left_alone(struct ctxsan_self *self, const struct ctxsan_block *block,
                          const struct copy *copy, bool is_store) {
  for (uint64_t at = 0; at < block->size;) {
    struct ctxsan_stretch run = ctxsan_last_access(block->address + at, block->size - at, is_store);
    const struct site *site = run.context ? site_at(self, run.context) : NULL;
    if (site && site->copy != copy && !site->destroys && (is_store || !site->is_linking))
      return false;
    at += run.size;
  }
  return ctxsan_has_history(block->address);
}

static uint64_t *waste(struct ctxsan_self *self, struct copy *copy, ctxsan_context freed,
                       uint64_t bytes) {
  uint64_t *row = ctxsan_pair(self, copy->context, freed);
  row[WASTED] += bytes;
  forget_fresh(copy);
  return row;
}

static bool is_needed(struct ctxsan_self *self, const struct ctxsan_block *block,
                      struct cell cell) {
  if (block->step != CTXSAN_BLOCK_FREED ||
      (!cell.copy->is_plain && !site_at(self, block->context)->destroys) ||
      !is_left_alone(self, block, cell.copy, true))
    return true;
  return cell.source && !(ctxsan_has_history(cell.source) &&
                          ctxsan_still_holds(cell.source, (const void *)block->address,
                                             block->size - cell.is_short));
}

static void copy_freed(struct ctxsan_self *self, const struct ctxsan_block *block,
                       struct cell cell) {
  struct copy *copy = cell.copy;
  if (!copy->live)
    return;
  copy->is_needed = copy->is_needed || is_needed(self, block, cell);
  copy->is_checked |= cell.source != 0;
  copy->outlived = cell.source;
  if (!--copy->live && !copy->is_needed)
    waste(self, copy, block->context, copy->bytes)[UNCHECKED] += copy->is_checked ? 0 : copy->bytes;
}

/* The copy that read a block last, going by its first bytes; or null. */
static struct copy *last_reader(struct ctxsan_self *self, const struct ctxsan_block *block) {
  enum { FIRST_BYTES = 48 };
  uint64_t size = block->size < FIRST_BYTES ? block->size : FIRST_BYTES;
  for (uint64_t at = 0; at < size; at += sizeof(uint64_t)) {
    ctxsan_context context = ctxsan_last_access(block->address + at, 1, false).context;
    const struct site *site = context ? site_at(self, context) : NULL;
    if (site && (site->copy || !(site->destroys || site->is_linking)))
      return site->copy;
    if (!site && !at)
      break;
  }
  return NULL;
}

static void source_freed(struct ctxsan_self *self, const struct ctxsan_block *block) {
  struct copy *copy = last_reader(self, block);
  if (!copy || copy->epoch != ((struct state *)self->state)->epoch)
    return;
  /* In a recursion, each source outlives its copy while the outer copies still live. */
  if (copy->outlived == block->address && copy->live)
    return;
  copy->is_needed = true;
  uint64_t bytes = copy->fresh_bytes;
  if (!copy->fresh || block->step != CTXSAN_BLOCK_FREED || !is_left_alone(self, block, copy, false))
    forget_fresh(copy);
  else if (++copy->dead_sources == copy->fresh)
    waste(self, copy, block->context, bytes)[MOVABLE] += bytes;
}

static void on_block(struct ctxsan_self *self, const struct ctxsan_block *block) {
  struct state *state = self->state;
  if (block->step == CTXSAN_BLOCK_FILLED) {
    filled(self, block);
  } else if (block->step == CTXSAN_BLOCK_ALLOCATED) {
    state->newest_size = block->size;
    struct site *site = site_at(self, block->context);
    if (site->copy && !site->copy->is_plain)
      add_block(self, site, block->context, block->address);
  } else {
    struct cell cell = cell_of(state, block->address);
    if (cell.copy) {
      cells[ctx_block_index(block->address)] = (struct cell){0};
      is_taken[ctx_block_index(block->address)] = false;
      copy_freed(self, block, cell);
    }
    if (state->has_copied)
      source_freed(self, block);
  }
}

static void begin(struct ctxsan_self *self) {
  ((struct state *)self->state)->epoch = ctx_new_epoch();
}

static size_t member_frames(ctxsan_context context) {
  struct ctx_member_frames frames;
  return ctx_members_at(context, &frames).depth;
}

static void resume(struct ctxsan_self *self) {
  __atomic_fetch_add(&gaps, 1, __ATOMIC_RELAXED);
  begin(self);
}

static struct ctxsan_client needless_copy = {.abi = CTXSAN_CLIENT_ABI,
                                             .name = "needless-copy",
                                             .help =
                                                 "Copies that a reference or a move would spare.",
                                             .metrics = metrics,
                                             .state_size = sizeof(struct state),
                                             .row_size = sizeof(struct site),
                                             .on_thread_begin = begin,
                                             .on_resume = resume,
                                             .on_fork = begin,
                                             .on_block = on_block,
                                             .hidden_frames = member_frames};
CTXSAN_REGISTER(needless_copy);
