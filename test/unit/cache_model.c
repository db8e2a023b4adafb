/* The cache model against a naive one: lists that are searched and shifted, invalidation at once,
 * and a flag for each byte. Seeded streams must give the same class and culprit for every miss. */
#include "check.h"
#include "common/model/cache.h"
#include "common/support/pages.h"

enum { THREADS = 3, LEVELS = 3, MOST_LINES = 96, LINES = 160, LINE = 64, STEPS = 20000 };

static const struct ctx_memory memory = {ctx_pages_map, ctx_pages_unmap};
static const uint64_t base = 0x7F0000000000u / LINE / 840 * 840; /* In set 0 of every shape. */

struct totals {
  uint64_t write_backs[LEVELS], unused[LEVELS], even[LEVELS], left[LEVELS];
};

/* ---- The naive model ----------------------------------------------------------------------- */

struct list { /* The most recently used comes first. */
  unsigned lines[MOST_LINES + 1], count;
};

struct level {
  struct list sets[MOST_LINES], twin;
  struct line {
    bool is_held, is_seen, is_dirty, is_invalid, is_unclaimed, was_prefetch, changed[LINE];
    unsigned uses[LINE], versions_behind;
    ctx_who culprit, taker;
  } lines[LINES];
};

static struct naive {
  struct ctx_geometry geometry;
  struct level levels[THREADS][LEVELS];
  int owners[LINES]; /* The thread, plus one. */
  struct totals totals;
} naive;

static bool is_shared(unsigned depth) { return depth && depth == naive.geometry.level_count - 1; }

static struct level *level_of(unsigned thread, unsigned depth) {
  return &naive.levels[is_shared(depth) ? 0 : thread][depth];
}

static bool contains(const struct list *list, unsigned line) {
  for (unsigned i = 0; i < list->count; i++)
    if (list->lines[i] == line)
      return true;
  return false;
}

/* Returns the line that falls out, or -1. */
static int use(struct list *list, unsigned line, unsigned capacity) {
  unsigned at = 0;
  while (at < list->count && list->lines[at] != line)
    at++;
  list->count += at == list->count;
  memmove(list->lines + 1, list->lines, at * sizeof *list->lines);
  list->lines[0] = line;
  return list->count > capacity ? (int)list->lines[--list->count] : -1;
}

static void leave(unsigned thread, unsigned depth, unsigned number, bool writes) {
  struct line *line = &level_of(thread, depth)->lines[number];
  uint64_t sum = 0, squares = 0;
  for (unsigned i = 0; i < LINE; i++) {
    uint64_t uses = line->uses[i] < 255 ? line->uses[i] : 255;
    naive.totals.unused[depth] += !uses;
    sum += uses;
    squares += uses * uses;
  }
  naive.totals.even[depth] += squares ? (sum * sum + squares / 2) / squares : 0;
  naive.totals.left[depth]++;
  while (writes && line->is_dirty) {
    naive.totals.write_backs[depth++]++;
    if (depth == naive.geometry.level_count)
      break;
    struct line *outer = &level_of(thread, depth)->lines[number];
    outer->is_dirty |= outer->is_held;
    writes = !outer->is_held;
  }
  line->is_held = line->is_dirty = false;
}

static struct ctx_miss classify(const struct level *level, unsigned number, unsigned first,
                                unsigned size) {
  const struct line *line = &level->lines[number];
  bool in_twin = contains(&level->twin, number);
  if (!line->is_seen)
    return (struct ctx_miss){CTX_MISS_COLD, 0};
  if (line->is_invalid && (in_twin || line->is_held))
    return (struct ctx_miss){memchr(line->changed + first, true, size) ? CTX_MISS_TRUE_SHARING
                                                                       : CTX_MISS_FALSE_SHARING,
                             line->versions_behind <= 2 ? line->taker : UINT64_MAX};
  if (!in_twin)
    return (struct ctx_miss){CTX_MISS_CAPACITY, 0};
  return (struct ctx_miss){line->was_prefetch ? CTX_MISS_PREFETCH_EVICTED : CTX_MISS_CONFLICT,
                           line->culprit};
}

static void ask(struct level *level, struct ctx_level_shape shape, unsigned number) {
  level->lines[number].is_seen = true;
  level->lines[number].is_unclaimed = false;
  if (level->lines[number].is_held)
    use(&level->twin, number, shape.sets * shape.ways);
}

/* A size of 0 is a prefetch. Returns the levels missed. */
static unsigned fetch(unsigned thread, unsigned number, unsigned first, unsigned size, ctx_who who,
                      struct ctx_miss *misses) {
  unsigned count = naive.geometry.level_count;
  for (unsigned depth = 0; depth < count; depth++) {
    struct level *level = level_of(thread, depth);
    struct line *line = &level->lines[number];
    struct ctx_level_shape shape = naive.geometry.levels[depth];
    bool hits = line->is_held && !line->is_invalid;
    if (hits && !size && !depth)
      return 0;
    int victim = use(&level->sets[number % shape.sets], number, shape.ways);
    if (!hits) {
      misses[depth] = classify(level, number, first, size);
      if (victim >= 0) {
        leave(thread, depth, victim, true);
        level->lines[victim].culprit = who;
        level->lines[victim].was_prefetch = !size;
      }
      *line = (struct line){.is_held = true,
                            .is_seen = line->is_seen,
                            .is_unclaimed = !size && !contains(&level->twin, number)};
    }
    for (unsigned outer = depth + 1; size && line->is_unclaimed && outer < count; outer++)
      ask(level_of(thread, outer), naive.geometry.levels[outer], number);
    if (size)
      ask(level, shape, number);
    if (hits)
      return depth;
  }
  return count;
}

static void invalidate(unsigned thread, unsigned number, unsigned first, unsigned size,
                       ctx_who who) {
  for (unsigned other = 0; other < THREADS; other++)
    for (unsigned depth = 0; other != thread && depth < LEVELS && !is_shared(depth); depth++) {
      struct line *line = &level_of(other, depth)->lines[number];
      if (!line->is_invalid)
        line->taker = who;
      line->is_invalid = true;
      line->versions_behind += naive.owners[number] != (int)thread + 1;
      memset(line->changed + first, true, size);
    }
  naive.owners[number] = (int)thread + 1;
}

static unsigned naive_access(unsigned thread, unsigned number, unsigned first, unsigned size,
                             bool is_store, ctx_who who, struct ctx_miss *misses) {
  unsigned missed = fetch(thread, number, first, size, who, misses);
  if (naive.owners[number] != (int)thread + 1)
    naive.owners[number] = 0;
  for (unsigned depth = 0; depth < naive.geometry.level_count; depth++)
    for (unsigned i = first; i < first + size; i++)
      level_of(thread, depth)->lines[number].uses[i]++;
  if (is_store) {
    level_of(thread, 0)->lines[number].is_dirty = true;
    invalidate(thread, number, first, size, who);
  }
  return missed;
}

/* ---- The comparison ------------------------------------------------------------------------ */

static struct totals totals;
static struct ctx_miss reported[CTX_MAX_LEVELS];
static uint64_t by_class[CTX_MISS_CLASSES], seed;

static unsigned random_below(unsigned limit) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (seed >> 33) % limit;
}

static void on_miss(void *data, ctx_who who, const struct ctx_miss *misses, unsigned depth) {
  (void)data, (void)who;
  memcpy(reported, misses, depth * sizeof *misses);
}

static void on_leave(void *data, unsigned level, ctx_who fetcher, struct ctx_line_use use) {
  (void)data, (void)fetcher;
  totals.unused[level] += use.unused;
  totals.even[level] += use.even;
  totals.left[level]++;
}

static void on_write_back(void *data, unsigned level, ctx_who writer) {
  (void)data, (void)writer;
  totals.write_backs[level]++;
}

static void create(struct ctx_machine *machine, struct ctx_cache *caches, unsigned threads) {
  *machine = (struct ctx_machine){.geometry = naive.geometry, .memory = memory};
  assert(ctx_machine_create(machine));
  for (unsigned i = 0; i < threads; i++)
    assert(ctx_cache_create(
        &caches[i], machine,
        (struct ctx_cache_observer){NULL, on_miss, NULL, on_leave, on_write_back}));
}

static void destroy(struct ctx_machine *machine, struct ctx_cache *caches, unsigned threads) {
  for (unsigned i = 0; i < threads; i++)
    ctx_cache_destroy(&caches[i]);
  ctx_machine_destroy(machine);
}

static void step(struct ctx_cache *cache, unsigned thread, bool prefetches, ctx_who who) {
  static const unsigned ranges[] = {2, 6, 6, 20, 20, 60, LINES};
  unsigned number = random_below(ranges[random_below(7)]), first = random_below(LINE);
  unsigned size = 1 + random_below(random_below(8) ? 8 : LINE);
  size = size < LINE - first ? size : LINE - first;
  bool is_store = !random_below(3);
  uint64_t address = (base + number) * LINE + first;
  struct ctx_miss expected[LEVELS];
  if (prefetches && !random_below(8)) {
    ctx_cache_prefetch(cache, address, who);
    naive_access(thread, number, 0, 0, false, who, expected);
    return;
  }
  unsigned missed = naive_access(thread, number, first, size, is_store, who, expected);
  assert((ctx_cache_hit(cache, address, size, is_store, who)
              ? 0
              : ctx_cache_access_slowly(cache, address, size, is_store, who)) == missed);
  for (unsigned i = 0; i < missed; i++) {
    assert(reported[i].why == expected[i].why);
    assert(reported[i].culprit == expected[i].culprit || expected[i].culprit == UINT64_MAX);
    by_class[reported[i].why]++;
  }
}

static void compare(const char *shape, unsigned threads, bool prefetches) {
  static struct ctx_machine machine;
  static struct ctx_cache caches[THREADS];
  char error[CTX_GEOMETRY_TEXT];
  memset(&naive, 0, sizeof naive);
  totals = (struct totals){0};
  assert(ctx_geometry_parse(&naive.geometry, shape, "64", error));
  create(&machine, caches, threads);
  for (ctx_who who = 1; who <= STEPS; who++) {
    unsigned thread = random_below(threads);
    step(&caches[thread], thread, prefetches, who);
  }
  if (threads == 1) {
    ctx_cache_settle(caches, true);
    ctx_cache_settle(caches, true);
    for (unsigned depth = 0; depth < naive.geometry.level_count; depth++)
      for (unsigned number = 0; number < LINES; number++)
        if (level_of(0, depth)->lines[number].is_held)
          leave(0, depth, number, false);
    assert(!memcmp(&totals, &naive.totals, sizeof totals));

    ctx_cache_reset(caches);
    assert(ctx_cache_access_slowly(caches, base * LINE, 1, false, 1) == naive.geometry.level_count);
    assert(reported[0].why == CTX_MISS_COLD);
  }
  destroy(&machine, caches, threads);
}

int main(void) {
  static const char *const shapes[] = {"64/1",       "512/1",      "1K/16",
                                       "768/4,2K/2", "512/2,1K/1", "384/2,1280/4,5376/12"};
  for (unsigned i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    compare(shapes[i], 1, false);
    compare(shapes[i], 1, true);
    compare(shapes[i], THREADS, false);
  }
  for (unsigned why = 0; why < CTX_MISS_CLASSES; why++)
    assert(by_class[why] > 100);
}
