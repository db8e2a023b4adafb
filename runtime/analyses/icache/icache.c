/* icache.c: runs the plain build's code through an LRU instruction cache for each thread.
 *
 * The code's addresses are dense, so a table has a stamp for every chunk of it. A hit only notes
 * the time there, which instrumented code does itself. Sets are searched on a miss alone. */
#include "common/model/geometry.h"
#include "ctxsan/client.h"

enum { FETCHES, MISSES, COLD, CONFLICT, UNUSED_BYTES };

static const struct ctxsan_metric metrics[] = {
    [FETCHES] = {"fetches", "instructions", .help = "Machine instructions run."},
    [MISSES] = {"i1_misses", "misses", .help = "Lines fetched into the instruction cache."},
    [COLD] = {"i1_cold", "misses", .help = "Those that it had never held."},
    [CONFLICT] = {"i1_conflict", "misses",
                  .help = "Those that were evicted while another set had room: an estimate."},
    [UNUSED_BYTES] = {"i1_unused_bytes", "bytes",
                      .help = "Bytes of the fetched lines that did not run before their eviction."},
    {0}};

enum { LINE = CTXSAN_CODE_LINE, CHUNKS = LINE / CTXSAN_CODE_CHUNK };
enum { LINES = CTXSAN_CODE_SPACE / LINE };

/* A chunk's stamp is 0 if its line is not held, and otherwise this until it runs. */
enum { NOT_RUN = 1 };

/* What only a miss needs of a line. */
struct history {
  uint64_t *row;   /* That fetched it. */
  uint64_t time;   /* Of its last use before it was evicted; 0 if it never was. */
  uint32_t unused; /* The bytes that the row has been charged. */
  ctxsan_context evictor;
};

struct cache {
  uint64_t stamps[LINES][CHUNKS];
  struct history histories[LINES];
  struct cache *next_retired;
  uint32_t other_set;
  uint32_t ways[]; /* By set. No code lies in line 0, which stands for none. */
};

static struct ctx_level_shape shape;

/* A thread may be in the middle of a fetch when the process's exit ends it. */
static struct cache *retired;

static struct cache **cache_of(const struct ctxsan_self *self) { return self->state; }

static size_t line_count(void) { return (size_t)shape.sets * shape.ways; }
static size_t cache_size(void) { return sizeof(struct cache) + line_count() * sizeof(uint32_t); }

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t time_of(const struct cache *cache, uint32_t line) {
  const uint64_t *stamps = cache->stamps[line];
  return later(later(stamps[0], stamps[1]), later(stamps[2], stamps[3]));
}

/* The lines of one fetch have one time, and ran in the order of their addresses. */
static uint32_t *oldest_way(struct cache *cache, uint32_t set) {
  enum { ORDER_BITS = 16 };
  uint32_t *ways = &cache->ways[(size_t)set * shape.ways], oldest = 0;
  uint64_t least = UINT64_MAX;
  for (uint32_t way = 0; way < shape.ways; way++) {
    uint64_t age = time_of(cache, ways[way]) << ORDER_BITS | ways[way] % (1 << ORDER_BITS);
    oldest = __builtin_unpredictable(age < least) ? way : oldest;
    least = age < least ? age : least;
  }
  return &ways[oldest];
}

/* To model a fully associative cache would slow every hit. It would probably have kept the line if
 * another set, taken in turn, still holds an older one. */
static bool is_conflict(struct cache *cache, uint64_t time, uint32_t set) {
  if (shape.sets == 1)
    return false;
  cache->other_set = cache->other_set + 1 < shape.sets ? cache->other_set + 1 : 1;
  uint32_t other = set + cache->other_set - (set + cache->other_set < shape.sets ? 0 : shape.sets);
  const uint32_t *ways = &cache->ways[(size_t)other * shape.ways];
  bool has_older = false;
  for (uint32_t way = 0; way < shape.ways; way++)
    has_older |= time_of(cache, ways[way]) < time;
  return has_older;
}

/* Takes the chunks that have run off the unused bytes of a line that is held. */
static void settle(struct cache *cache, uint32_t line) {
  struct history *history = &cache->histories[line];
  uint32_t unused = 0;
  for (unsigned i = 0; i < CHUNKS; i++)
    unused += cache->stamps[line][i] == NOT_RUN ? CTXSAN_CODE_CHUNK : 0;
  uint64_t *total = history->row ? &history->row[UNUSED_BYTES] : NULL;
  if (total && unused < history->unused) /* A reset may have cleared the row. */
    *total = later(*total, history->unused - unused) - (history->unused - unused);
  history->unused = unused;
}

static void miss(struct ctxsan_self *self, uint32_t line, ctxsan_context context) {
  struct cache *cache = *cache_of(self);
  struct history *history = &cache->histories[line];
  uint32_t set = line % shape.sets, *way = oldest_way(cache, set);
  uint64_t *row = history->row =
      ctxsan_row_at(self, (struct ctxsan_key){context, history->evictor, 0, 0});
  row[MISSES]++;
  row[COLD] += !history->time;
  row[CONFLICT] += history->time && is_conflict(cache, history->time, set);
  row[UNUSED_BYTES] += history->unused = LINE;
  if (*way) {
    settle(cache, *way);
    cache->histories[*way].time = time_of(cache, *way);
    cache->histories[*way].evictor = context;
    __builtin_memset(cache->stamps[*way], 0, sizeof *cache->stamps);
  }
  for (unsigned i = 0; i < CHUNKS; i++)
    cache->stamps[line][i] = NOT_RUN;
  *way = line;
}

static void on_fetch(struct ctxsan_self *self, const struct ctxsan_fetch *fetch) {
  struct cache *cache = *cache_of(self);
  if (!cache)
    return;
  uint64_t last = (fetch->address + fetch->size - 1) / CTXSAN_CODE_CHUNK;
  for (uint64_t chunk = fetch->address / CTXSAN_CODE_CHUNK; chunk <= last; chunk++) {
    uint64_t *stamp = &cache->stamps[chunk / CHUNKS][chunk % CHUNKS];
    if (!*stamp)
      miss(self, chunk / CHUNKS, fetch->context);
    *stamp = fetch->time;
  }
  ctxsan_stamp_fetches(*cache->stamps);
}

static void settle_all(struct ctxsan_self *self) {
  struct cache *cache = self ? *cache_of(self) : NULL;
  for (size_t i = 0; cache && i < line_count(); i++)
    settle(cache, cache->ways[i]);
}

static void on_thread_begin(struct ctxsan_self *self) {
  for (struct cache *next, *old = __atomic_exchange_n(&retired, NULL, __ATOMIC_ACQUIRE); old;
       old = next) {
    next = old->next_retired;
    ctxsan_unmap(old, cache_size());
  }
  if (!(*cache_of(self) = ctxsan_map(cache_size())))
    ctxsan_lose("icache", "threads had no memory for an instruction cache; raise ulimit -v", 1);
}

static void on_thread_end(struct ctxsan_self *self) {
  ctxsan_stamp_fetches(NULL);
  settle_all(self);
  struct cache *cache = *cache_of(self);
  while (cache && !__atomic_compare_exchange_n(&retired, &cache->next_retired, cache, true,
                                               __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    ;
  *cache_of(self) = NULL;
}

static void on_options(void) {
  const char *text = ctxsan_option("icache");
  struct ctx_geometry geometry;
  char error[CTX_GEOMETRY_TEXT];
  if (!*text || !ctx_geometry_parse(&geometry, text, "64", error) || geometry.level_count != 1)
    ctxsan_refuse("CTXSAN_OPTIONS: icache=%.80s: it must be one SIZE/WAYS, as in icache=32K/8, "
                  "whose size is a multiple of its ways times the line's %d bytes",
                  text, LINE);
  shape = geometry.levels[0];
}

static void on_start(struct ctxsan_client *client) {
  static char text[CTX_GEOMETRY_TEXT];
  (void)client;
  ctx_geometry_format(&(struct ctx_geometry){1, __builtin_ctz(LINE), {shape}}, text);
  ctxsan_property("icache", text);
}

static void on_counts(const struct ctxsan_counts *counts, uint64_t *row) {
  row[FETCHES] = counts->fetches;
}

static struct ctxsan_client icache = {.abi = CTXSAN_CLIENT_ABI,
                                      .name = "icache",
                                      .help = "Misses in a model of the instruction cache.",
                                      .metrics = metrics,
                                      .state_size = sizeof(struct cache *),
                                      .on_options = on_options,
                                      .on_start = on_start,
                                      .on_thread_begin = on_thread_begin,
                                      .on_thread_end = on_thread_end,
                                      .on_profile = settle_all,
                                      .on_fetch = on_fetch,
                                      .on_counts = on_counts};
CTXSAN_REGISTER(icache);
