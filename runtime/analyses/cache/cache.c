/* cache.c: runs each thread's accesses through a model of the caches, and says why they miss.
 *
 * An access and all its misses go in one row, whose `earlier` is the access that took the line from
 * the innermost level that blames one. So every row adds up by itself. */
#include "common/model/cache.h"
#include "common/support/basics.h"
#include "common/support/only_thread.h"
#include "common/support/out.h"
#include "common/support/syscall.h"
#include "ctxsan/inline.h"

#include <sys/mman.h>

enum { ACCESSES, READS, WRITES, CYCLES, PREFETCHES, FIRST_LEVEL };
enum {
  MISSES,
  FIRST_CLASS,
  WRITE_BACKS = FIRST_CLASS + CTX_MISS_CLASSES,
  FETCHED_BYTES,
  UNUSED_BYTES,
  EVEN_BYTES,
  HOMOGENEITY,
  PER_LEVEL
};

static struct ctxsan_metric metrics[FIRST_LEVEL + CTX_MAX_LEVELS * PER_LEVEL + 1] = {
    [ACCESSES] = {"accesses", "accesses", "Reads and writes.", .is_base = true},
    [READS] = {"reads", "accesses",
               .help = "Loads. One that is longer than a line counts for each line."},
    [WRITES] = {"writes", "accesses", .help = "Stores, counted in the same way."},
    [CYCLES] = {"cycles", "cycles", .help = "An estimate of the time spent waiting for misses."},
    [PREFETCHES] = {"prefetches", "lines", .help = "Lines that prefetches brought into L1."},
};

static const struct ctxsan_metric level_metrics[PER_LEVEL] = {
    [MISSES] = {"misses", "misses", .help = "Misses of every class."},
#define CLASS_METRIC(constant, name, text)                                                         \
  [FIRST_CLASS + CTX_MISS_##constant] = {name, "misses", .help = text},
    CTX_EACH_MISS(CLASS_METRIC)[WRITE_BACKS] = {"write_backs", "lines",
                                                .help =
                                                    "Dirty lines that left, by their last store."},
    [FETCHED_BYTES] = {"fetched_bytes", "bytes", .help = "The lines that were fetched."},
    [UNUSED_BYTES] = {"unused_bytes", "bytes",
                      .help = "Fetched, and not touched before they left."},
    [EVEN_BYTES] = {"even_bytes", "bytes",
                    .help = "The lines fetched, each weighted by its homogeneity."},
    [HOMOGENEITY] = {"homogeneity", "ratio", "1 if all the bytes of each line were used alike.",
                     CTXSAN_RATIO, false, EVEN_BYTES, FETCHED_BYTES},
};

struct state {
  struct ctx_cache cache;
  bool is_ready;
  unsigned side;      /* Of the access at hand: READS or WRITES. */
  uint64_t uncounted; /* How much of it is not yet in a row. */
};

static struct ctx_machine machine;
static struct ctxsan_lock machine_lock;
static bool is_locked, has_prefetcher;
static uint32_t live_threads;

/* It fills the bits above a context, so that a child is not charged for its parent's lines. */
static uint32_t forks;

/* A lock makes each miss wait for the model's own stores, so one thread takes none. */
static void lock(void) {
  if (!ctx_is_only_thread()) {
    ctxsan_lock(&machine_lock);
    is_locked = true;
  }
}

static void unlock(void) {
  if (is_locked) {
    is_locked = false;
    ctxsan_unlock(&machine_lock);
  }
}

/* A level is read at random, and huge pages spare it most of its TLB misses. They are filled at
 * once, so the very large levels, and those of later threads, do without. */
static void *map(size_t size) {
  enum { HUGE_PAGE = 2 << 20, LARGEST = 16 << 20, FIRST_THREADS = 8 };
  if (size < HUGE_PAGE || size > LARGEST ||
      __atomic_load_n(&machine.caches, __ATOMIC_RELAXED) >= FIRST_THREADS)
    return ctxsan_map(size);
  char *pages = ctxsan_map(size + HUGE_PAGE);
  if (!pages)
    return NULL;
  size_t skipped = -(uintptr_t)pages % HUGE_PAGE; /* Never touched, and never given back. */
  ctx_syscall(SYS_madvise, pages + skipped, size, MADV_HUGEPAGE);
  return pages + skipped;
}

static void lose(uint64_t count) {
  ctxsan_lose("cache_accesses",
              "There was no memory to simulate some accesses. Raise ulimit -v, or give the cache "
              "option smaller levels.",
              count);
}

static ctx_who who_is(const struct ctxsan_self *self, ctxsan_context context) {
  return (uint64_t)self->object << 32 | forks | context;
}

static uint64_t *row_of(struct ctxsan_self *self, ctx_who who, ctx_who culprit) {
  struct ctxsan_key key = {ctxsan_context_of(who), ctxsan_context_of(culprit), who >> 32, 0};
  return ctxsan_row_at(self, key);
}

static bool is_ours(ctx_who who) { return ((uint32_t)who ^ ctxsan_context_of(who)) == forks; }

static uint64_t *level_of(uint64_t *row, unsigned level) {
  return row + FIRST_LEVEL + level * PER_LEVEL;
}

static void count(uint64_t *row, unsigned side, uint64_t accesses) {
  row[ACCESSES] += accesses;
  row[side] += accesses;
}

/* ---- What the model reports ---------------------------------------------------------------- */

static void on_miss(void *data, ctx_who who, const struct ctx_miss *misses, unsigned depth) {
  struct ctxsan_self *self = data;
  struct state *state = self->state;
  ctx_who culprit = 0;
  for (unsigned level = 0; level < depth && !culprit; level++)
    culprit = misses[level].culprit;
  uint64_t *row = row_of(self, who, culprit);
  if (state->uncounted) {
    state->uncounted--;
    count(row, state->side, 1);
  }
  row[CYCLES] += ctx_miss_cycles(&machine.geometry, misses, depth);
  for (unsigned level = 0; level < depth; level++) {
    level_of(row, level)[MISSES]++;
    level_of(row, level)[FIRST_CLASS + misses[level].why]++;
  }
}

static void on_prefetched(void *self, ctx_who who) { row_of(self, who, 0)[PREFETCHES]++; }

static void on_leave(void *self, unsigned level, ctx_who fetcher, struct ctx_line_use use) {
  if (!is_ours(fetcher))
    return;
  uint64_t *values = level_of(row_of(self, fetcher, 0), level);
  values[FETCHED_BYTES] += 1u << machine.geometry.line_shift;
  values[UNUSED_BYTES] += use.unused;
  values[EVEN_BYTES] += use.even;
}

static void on_write_back(void *self, unsigned level, ctx_who writer) {
  if (is_ours(writer))
    level_of(row_of(self, writer, 0), level)[WRITE_BACKS]++;
}

/* ---- What the program does ----------------------------------------------------------------- */

__attribute__((noinline)) static void simulate_slowly(struct ctxsan_self *self, uintptr_t address,
                                                      uint64_t size, ctxsan_context context,
                                                      unsigned side) {
  struct state *state = self->state;
  if (!state->is_ready) {
    lose(1);
    return;
  }
  ctx_who who = who_is(self, context);
  state->side = side;
  state->uncounted = ((size - 1) >> machine.geometry.line_shift) + 1;
  ctx_cache_access_slowly(&state->cache, address, size, side == WRITES, who);
  if (state->uncounted)
    count(ctxsan_row(self, context), side, state->uncounted);
  if (has_prefetcher)
    ctx_cache_train(&state->cache, context, address, who);
}

/* The model refuses everything until the state is ready. */
CTX_INLINE void simulate(struct ctxsan_self *self, const struct ctxsan_access *access,
                         unsigned side) {
  struct state *state = self->state;
  uint64_t *row = ctxsan_known_row(self, access->context);
  if (row && ctx_cache_hit(&state->cache, access->address, access->size, side == WRITES,
                           who_is(self, access->context)))
    count(row, side, 1);
  else
    simulate_slowly(self, access->address, access->size, access->context, side);
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  simulate(self, load, READS);
}

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  simulate(self, store, WRITES);
}

static void on_prefetch(struct ctxsan_self *self, const struct ctxsan_access *prefetch) {
  enum { UNMAPPED = 4096 }; /* A processor drops a prefetch of a null pointer. */
  struct state *state = self->state;
  if (state->is_ready && prefetch->address >= UNMAPPED && !(prefetch->address >> 48))
    ctx_cache_prefetch(&state->cache, prefetch->address, who_is(self, prefetch->context));
}

static void on_thread_begin(struct ctxsan_self *self) {
  struct state *state = self->state;
  struct ctx_cache_observer observer = {self, on_miss, on_prefetched, on_leave, on_write_back};
  state->is_ready = ctx_cache_create(&state->cache, &machine, observer);
  if (has_prefetcher) /* It must see the hits too. */
    state->cache.quick_bytes = 0;
  __atomic_add_fetch(&live_threads, state->is_ready, __ATOMIC_SEQ_CST);
}

static void on_thread_end(struct ctxsan_self *self) {
  struct state *state = self->state;
  if (!state->is_ready)
    return;
  state->is_ready = false;
  ctx_cache_settle(&state->cache, !__atomic_sub_fetch(&live_threads, 1, __ATOMIC_SEQ_CST));
  if (state->cache.lost)
    lose(state->cache.lost);
  ctx_cache_destroy(&state->cache);
}

static void on_fork(struct ctxsan_self *self) {
  live_threads = ((struct state *)self->state)->is_ready;
  forks += 1u << CTXSAN_CONTEXT_BITS;
}

static void declare_level(unsigned level) {
  static char names[CTX_MAX_LEVELS][PER_LEVEL][24];
  unsigned first = FIRST_LEVEL + level * PER_LEVEL;
  for (unsigned i = 0; i < PER_LEVEL; i++) {
    struct ctxsan_metric *metric = &metrics[first + i];
    *metric = level_metrics[i];
    ctx_format(names[level][i], sizeof names[level][i], "l%u_%s", level + 1, metric->name);
    metric->name = names[level][i];
    if (metric->combine == CTXSAN_RATIO) {
      metric->numerator += first;
      metric->denominator += first;
    }
  }
}

/* These two depend on each other. A mistake in them is one even if no analysis reads them. */
static void on_options(void) {
  const char *levels = ctxsan_option("cache"), *line = ctxsan_option("cache_line");
  struct ctx_geometry geometry;
  char error[CTX_GEOMETRY_TEXT];
  if (*levels ? !ctx_geometry_parse(&geometry, levels, line, error)
              : *line && !ctx_geometry_parse_line(&geometry, line, error))
    ctxsan_refuse("CTXSAN_OPTIONS: %s", error);
}

static void on_start(struct ctxsan_client *client) {
  static char text[CTX_GEOMETRY_TEXT], line[8];
  (void)client;
  if (!ctx_geometry_parse(&machine.geometry, ctxsan_option("cache"), ctxsan_option("cache_line"),
                          text))
    ctxsan_refuse("%s", text);
  has_prefetcher = ctxsan_flag("prefetch");
  ctx_geometry_format(&machine.geometry, text);
  ctx_format(line, sizeof line, "%u", 1u << machine.geometry.line_shift);
  ctxsan_property("cache", text);
  ctxsan_property("cache_line", line);
  ctxsan_property("prefetch", has_prefetcher ? "1" : "0");

  machine.memory = (struct ctx_memory){map, ctxsan_unmap};
  machine.lock = lock;
  machine.unlock = unlock;
  if (!ctx_machine_create(&machine))
    ctxsan_refuse("there is no memory to simulate cache=%s; give smaller levels", text);
  for (unsigned level = 0; level < machine.geometry.level_count; level++)
    declare_level(level);
}

CTXSAN_INLINE_HOOKS(hooks, on_load, on_store);

static struct ctxsan_client cache = {.abi = CTXSAN_CLIENT_ABI,
                                     .name = "cache",
                                     .help = "Misses in a model of the caches, and their causes.",
                                     .metrics = metrics,
                                     .state_size = sizeof(struct state),
                                     .on_options = on_options,
                                     .on_start = on_start,
                                     .on_thread_begin = on_thread_begin,
                                     .on_thread_end = on_thread_end,
                                     .on_fork = on_fork,
                                     .on_load = on_load,
                                     .on_store = on_store,
                                     .on_prefetch = on_prefetch,
                                     .hooks = &hooks};
CTXSAN_REGISTER(cache);
