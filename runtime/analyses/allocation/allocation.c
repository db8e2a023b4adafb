/* allocation.c: finds heap blocks that could be reused, that grow in small steps, or that stay
 * mostly untouched. docs/analyses.md has the rules. */
#include "analyses/allocation/cells.h"
#include "analyses/allocation/wrappers.h"
#include "analyses/shared/blocks.h"

enum {
  BLOCKS,
  BYTES,
  WASTED,
  REUSABLE,
  ALONE,
  REUSABLE_BYTES,
  GROWN,
  SHRUNK,
  COPIED,
  UNTOUCHED,
  METRICS
};

static const struct ctxsan_metric metrics[] = {
    [BLOCKS] = {"blocks", "blocks", "All heap blocks allocated.", .is_base = true},
    [BYTES] = {"bytes", "bytes", .help = "Their sizes."},
    [WASTED] = {"wasted", "blocks", .help = "Those that are reusable, grown, shrunk or untouched."},
    [REUSABLE] = {"reusable", "blocks",
                  .help = "A freed block of the same path would have served."},
    [ALONE] = {"alone", "blocks", .help = "Reusable, with no other block of the path in use."},
    [REUSABLE_BYTES] = {"large", "bytes",
                        .help = "The sizes of the reusable ones of 64 KiB or more."},
    [GROWN] = {"grown", "blocks", .help = "Replaced a block that was only a little smaller."},
    [SHRUNK] = {"shrunk", "blocks", .help = "Replaced a block that was only a little larger."},
    [COPIED] = {"copied", "bytes", .help = "The blocks so replaced, other than by realloc."},
    [UNTOUCHED] = {"untouched", "blocks", .help = "Large, and used only at the start."},
    {0}};

enum { MOST_SPARE = 1024, LARGE = 64 << 10, USED_PART = 8, STEP_PART = 4, DEEPEST_PATH = 64 };
/* Blocks of much the same size also get smaller a few times in a row, by chance. */
enum { LONG_DESCENT = 8, WORTH_COPYING = 256 };

/* A block's cell has the context that allocated it, and this. */
#define IS_WASTED (UINT32_C(1) << 31)

/* The row of an allocating context. */
struct site {
  uint64_t values[METRICS];
  uint64_t *pair;         /* Its row with `freed`, or null if that was not needed yet. */
  uint64_t live, largest; /* The second is of those freed. */
  ctxsan_context freed;   /* The latest to free one of its blocks. */
  ctxsan_context first;   /* The first with this path, which counts for all of them; or 0. */
  uint32_t spare, epoch;
  uint8_t steps_down; /* Its last blocks to replace others that were each a small step smaller. */
  bool is_programs;   /* Not a library's own. */
  bool is_growing;    /* Its last block to replace another was a small step larger. */
};

struct state {
  uint32_t epoch;
  ctxsan_context newest; /* Of the last event, if that was an allocation; or 0. */
  uint64_t newest_size;
  uint32_t *newest_cell;
  struct ctxsan_location frames[DEEPEST_PATH];
};

static bool is_small_step(uint64_t from, uint64_t to) {
  return to > from && to - from < from / STEP_PART;
}

static inline struct site *site_at(struct ctxsan_self *self, ctxsan_context context) {
  return (struct site *)ctxsan_row_at(self, (struct ctxsan_key){.context = context});
}

__attribute__((noinline)) static void begin_site(struct site *site, ctxsan_context context,
                                                 uint32_t epoch) {
  site->live = site->largest = site->spare = 0;
  site->is_growing = false;
  site->steps_down = 0;
  site->is_programs = context && ctx_allocates_for_caller(ctxsan_site_of(context).callee);
  site->epoch = epoch;
}

/* The optimiser makes several contexts of one path, as it unrolls a loop. */
__attribute__((noinline)) static ctxsan_context first_like(struct ctxsan_self *self,
                                                           ctxsan_context context) {
  struct ctxsan_location *frames = ((struct state *)self->state)->frames;
  size_t depth = ctxsan_path(context, frames, DEEPEST_PATH);
  if (depth > DEEPEST_PATH)
    return context;
  struct site *named = ctx_hashed_row(self, ctx_path_hash(frames, depth));
  return named->first = named->first ? named->first : context;
}

static inline uint64_t *pair_of(struct ctxsan_self *self, struct site *site,
                                ctxsan_context context) {
  if (!site->pair)
    site->pair =
        ctxsan_row_at(self, (struct ctxsan_key){.context = context, .earlier = site->freed});
  return site->pair;
}

static inline void waste(uint64_t *row, unsigned kind, uint32_t *cell) {
  row[kind]++;
  row[WASTED] += !(*cell & IS_WASTED);
  *cell |= IS_WASTED;
}

static inline void allocated(struct ctxsan_self *self, const struct ctxsan_block *block,
                             uint32_t *cell) {
  struct state *state = self->state;
  struct site *site = site_at(self, block->context);
  if (!site->first)
    site->first = first_like(self, block->context);
  ctxsan_context context = site->first;
  if (context != block->context)
    site = site_at(self, context);
  if (site->epoch != state->epoch)
    begin_site(site, context, state->epoch);
  site->values[BLOCKS]++;
  site->values[BYTES] += block->size;
  *cell = state->newest = site->is_programs ? context : 0;
  if (!site->is_programs)
    return;
  state->newest_size = block->size;
  state->newest_cell = cell;
  if (is_small_step(block->old_size, block->size)) {
    waste(ctxsan_pair(self, context, context), GROWN, cell);
  } else if (site->spare &&
             (block->size <= site->largest || is_small_step(site->largest, block->size))) {
    uint64_t *row = pair_of(self, site, context);
    waste(row, REUSABLE, cell);
    row[ALONE] += !site->live;
    row[REUSABLE_BYTES] += block->size >= LARGE ? block->size : 0;
  }
  site->spare -= site->spare != 0;
  site->live++;
}

static bool is_mostly_untouched(const struct ctxsan_block *block, ctxsan_context allocation) {
  return block->size >= LARGE && ctxsan_has_history(block->address) &&
         ctxsan_used_size(block->address, block->size) <= block->size / USED_PART &&
         !ctx_allocates_string(allocation);
}

static inline void freed(struct ctxsan_self *self, const struct ctxsan_block *block,
                         uint32_t *cell) {
  struct state *state = self->state;
  ctxsan_context context = *cell & ~IS_WASTED, newest = state->newest;
  state->newest = 0;
  if (!context)
    return;
  struct site *site = site_at(self, context);
  if (site->epoch != state->epoch) /* Another thread allocated it. */
    begin_site(site, context, state->epoch);
  if (site->freed != block->context)
    site->pair = NULL;
  site->freed = block->context;
  site->live -= site->live != 0;
  site->spare += site->spare < MOST_SPARE;
  site->largest = block->size > site->largest ? block->size : site->largest;
  bool is_gone = block->step == CTXSAN_BLOCK_FREED;
  if (is_gone && newest == context && cell != state->newest_cell) {
    /* One small step may be chance, between two blocks that have nothing in common. */
    bool is_step = is_small_step(block->size, state->newest_size);
    if (is_step && site->is_growing) {
      waste(pair_of(self, site, context), GROWN, state->newest_cell);
      site->pair[COPIED] += block->size;
    }
    site->is_growing = is_step;
    is_step = is_small_step(state->newest_size, block->size) && block->size >= WORTH_COPYING;
    site->steps_down = is_step ? site->steps_down + (site->steps_down < LONG_DESCENT) : 0;
    if (site->steps_down == LONG_DESCENT) {
      waste(pair_of(self, site, context), SHRUNK, state->newest_cell);
      site->pair[COPIED] += state->newest_size;
    }
  }
  if (is_gone && is_mostly_untouched(block, context))
    waste(pair_of(self, site, context), UNTOUCHED, cell);
  *cell = 0;
}

static void on_block(struct ctxsan_self *self, const struct ctxsan_block *block) {
  uint32_t *cell = block->step == CTXSAN_BLOCK_FILLED ? NULL : ctx_cell_of_block(block->address);
  if (cell && block->step == CTXSAN_BLOCK_ALLOCATED)
    allocated(self, block, cell);
  else if (cell)
    freed(self, block, cell);
}

static void begin(struct ctxsan_self *self) {
  struct state *state = self->state;
  state->epoch = ctx_new_epoch();
  state->newest = 0;
}

static void resume(struct ctxsan_self *self) {
  ctx_forget_block_cells();
  begin(self);
}

static struct ctxsan_client allocation = {.abi = CTXSAN_CLIENT_ABI,
                                          .name = "allocation",
                                          .help = "Heap blocks that need not be allocated.",
                                          .metrics = metrics,
                                          .state_size = sizeof(struct state),
                                          .row_size = sizeof(struct site),
                                          .on_thread_begin = begin,
                                          .on_resume = resume,
                                          .on_block = on_block,
                                          .hidden_frames = ctx_wrapper_frames};
CTXSAN_REGISTER(allocation);
