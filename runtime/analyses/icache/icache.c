/* icache.c: runs the plain build's code through an LRU instruction cache for each thread.
 *
 * The code's addresses are dense, so a table has an entry for every line, and a hit only notes the
 * time. Sets are searched on a miss alone. Fetches wait in a queue, and are simulated in bulk. */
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

/* Lines that are 256 MB apart share an entry. */
enum { LINE = 64, LINES = 1 << 22, STEPS = 512, STEP_CAPACITY = STEPS + CTXSAN_QUEUE_SLACK };

struct line {
  uint64_t used; /* A bit for each byte that has run since it was fetched; 0 if it is not held. */
  uint64_t time; /* Of its last use; 0 if it has had none. */
};

/* What only a miss needs of a line. */
struct history {
  uint64_t *row; /* That fetched it. */
  ctxsan_context evictor;
};

struct memory {
  struct line lines[LINES];
  struct history histories[LINES];
  struct line *ways[]; /* By set. */
};

struct state {
  struct memory *memory;
  uint64_t time;
  uint32_t other_set;
  struct ctxsan_step steps[STEP_CAPACITY]; /* Zero where they are not filled. */
};

static struct ctx_level_shape shape;

static size_t memory_size(void) {
  return sizeof(struct memory) + (size_t)shape.sets * shape.ways * sizeof(struct line *);
}

static uint64_t time_of(const struct line *line) { return line ? line->time : 0; }

static struct line **oldest_way(struct memory *memory, uint32_t set) {
  struct line **ways = &memory->ways[(size_t)set * shape.ways], **oldest = ways;
  for (uint32_t way = 1; way < shape.ways; way++)
    if (time_of(ways[way]) < time_of(*oldest))
      oldest = &ways[way];
  return oldest;
}

/* To model a fully associative cache would slow every hit. It would probably have kept the line if
 * another set, taken in turn, still holds an older one. */
static bool is_conflict(struct state *state, const struct line *line, uint32_t set) {
  if (shape.sets == 1)
    return false;
  state->other_set = (state->other_set + 1) % (shape.sets - 1);
  uint32_t other = (set + 1 + state->other_set) % shape.sets;
  return time_of(*oldest_way(state->memory, other)) < line->time;
}

static void miss(struct ctxsan_self *self, struct line *line, ctxsan_context context) {
  struct state *state = self->state;
  struct memory *memory = state->memory;
  struct history *history = &memory->histories[line - memory->lines];
  uint32_t set = (uint32_t)(line - memory->lines) % shape.sets;
  uint64_t *row = history->row =
      ctxsan_row_at(self, (struct ctxsan_key){context, history->evictor, 0, 0});
  row[MISSES]++;
  row[COLD] += !line->time;
  row[CONFLICT] += line->time && is_conflict(state, line, set);
  row[UNUSED_BYTES] += LINE;
  struct line **way = oldest_way(memory, set);
  if (*way) {
    (*way)->used = 0;
    memory->histories[*way - memory->lines].evictor = context;
  }
  *way = line;
}

__attribute__((noinline)) static void use_new_bytes(struct ctxsan_self *self, struct line *line,
                                                    uint64_t bytes, ctxsan_context context) {
  struct memory *memory = ((struct state *)self->state)->memory;
  if (!line->used)
    miss(self, line, context);
  uint64_t *unused = &memory->histories[line - memory->lines].row[UNUSED_BYTES];
  uint64_t count = __builtin_popcountll(bytes & ~line->used);
  *unused -= count < *unused ? count : *unused; /* A reset may have cleared the row. */
  line->used |= bytes;
}

static inline void use(struct ctxsan_self *self, struct line *line, uint64_t bytes,
                       ctxsan_context context, uint64_t time) {
  if (__builtin_expect(bytes & ~line->used, 0))
    use_new_bytes(self, line, bytes, context);
  line->time = time;
}

static inline struct line *line_at(struct memory *memory, uint64_t address) {
  return &memory->lines[address / LINE % LINES];
}

static void fetch(struct ctxsan_self *self, uint64_t address, uint64_t size,
                  ctxsan_context context) {
  struct state *state = self->state;
  for (uint64_t part; size; address += part, size -= part) {
    part = size < LINE - address % LINE ? size : LINE - address % LINE;
    use(self, line_at(state->memory, address), UINT64_MAX >> (LINE - part) << address % LINE,
        context, ++state->time);
  }
}

/* Most fetches lie in one line or two, and no branch here asks which. */
static void simulate(struct ctxsan_self *self, struct ctxsan_step *end) {
  struct state *state = self->state;
  struct memory *memory = state->memory;
  uint64_t time = state->time;
  for (struct ctxsan_step *step = state->steps; step < end; step++) {
    uint64_t key = step->key, address = step->address, size = key >> 32;
    ctxsan_context context = ctxsan_context_of(key);
    step->key = 0;
    if (__builtin_expect((uint32_t)key >> CTXSAN_CONTEXT_BITS != CTXSAN_STEP_FETCH, 0))
      continue;
    if (size > LINE) {
      state->time = time;
      fetch(self, address, size, context);
      time = state->time;
      continue;
    }
    uint64_t bytes = UINT64_MAX >> (LINE - size);
    use(self, line_at(memory, address), bytes << address % LINE, context, ++time);
    use(self, line_at(memory, address + size - 1), bytes >> 1 >> (LINE - 1 - address % LINE),
        context, ++time);
  }
  state->time = time;
}

static void on_fetch(struct ctxsan_self *self, const struct ctxsan_fetch *event) {
  struct state *state = self->state;
  if (!state->memory)
    return;
  /* Another thread's end may have closed this one's queue, with steps in it. */
  struct ctxsan_step *end = ctxsan_close_queue(), *limit = state->steps + STEP_CAPACITY;
  if (end || state->steps[0].key)
    simulate(self, end && end < limit ? end : limit);
  fetch(self, event->address, event->size, event->context);
  ctxsan_open_queue(state->steps, STEPS);
}

/* It may run on another thread, which cannot ask the queue how far it has come. */
static void flush(struct ctxsan_self *self) {
  struct state *state = self ? self->state : NULL;
  if (!state || !state->memory)
    return;
  ctxsan_close_queue();
  simulate(self, state->steps + STEP_CAPACITY);
}

static void on_thread_begin(struct ctxsan_self *self) {
  struct state *state = self->state;
  state->memory = ctxsan_map(memory_size());
  if (!state->memory)
    ctxsan_lose("icache", "threads had no memory for an instruction cache; raise ulimit -v", 1);
}

static void on_thread_end(struct ctxsan_self *self) {
  struct state *state = self->state;
  flush(self);
  if (state->memory)
    ctxsan_unmap(state->memory, memory_size());
  state->memory = NULL;
}

/* What waits in the queue is the parent's to count. */
static void on_fork(struct ctxsan_self *self) {
  struct state *state = self->state;
  ctxsan_close_queue();
  __builtin_memset(state->steps, 0, sizeof state->steps);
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
                                      .state_size = sizeof(struct state),
                                      .on_options = on_options,
                                      .on_start = on_start,
                                      .on_thread_begin = on_thread_begin,
                                      .on_thread_end = on_thread_end,
                                      .on_fork = on_fork,
                                      .on_profile = flush,
                                      .on_fetch = on_fetch,
                                      .on_counts = on_counts};
CTXSAN_REGISTER(icache);
