/* trace.c: records each thread's accesses and branches in a file beside the profile, for `ctxsan
 * dice`. The file has the runtime's own numbers for contexts and objects, so for each profile that
 * is written it gets an index, which gives the profile's. */
#define CTX_INLINE_OBJECTS
#include "core/clients/queue.h"
#include "ctxsan/client.h"
#include "model/geometry.h"
#include "support/out.h"
#include "support/syscall.h"
#include "trace/encoder.h"

#include <fcntl.h>
#include <string.h>
#include <time.h>

static const struct ctxsan_metric metrics[] = {
    {"accesses", "accesses", .help = "Loads and stores, for `ctxsan dice` to replay."}, {0}};

enum { STEPS = 512, ROOM_FOR_STEPS = STEPS + 2 * CTXSAN_QUEUE_SLACK };
_Static_assert(CTX_TRACE_LOAD + 1 == CTXSAN_STEP_LOAD && CTX_TRACE_STORE + 1 == CTXSAN_STEP_STORE &&
                   CTX_TRACE_BRANCH + 1 == CTXSAN_STEP_BRANCH &&
                   CTX_TRACE_JUMP + 1 == CTXSAN_STEP_JUMP,
               "a step's key is a site's");

struct state {
  size_t filled;         /* The steps that hold events, while the queue is closed. */
  bool counts_each;      /* There is no queue, and each callback counts in the row at hand. */
  volatile bool is_busy; /* It stays set if a signal handler jumps out of the encoder. */
  struct ctx_trace_encoder encoder;
  struct ctxsan_step steps[ROOM_FOR_STEPS];
  struct ctx_trace_room room;
};

/* The contexts, or the objects, that the file mentions. */
struct mentions {
  uint64_t *bits;
  uint32_t words; /* Those after these are zero. */
};
enum { MENTION_BYTES = (1 << CTXSAN_CONTEXT_BITS) / 8 };

static struct mentions contexts, objects;
static struct ctx_checksum checksum;
static struct ctx_trace_index settings;
static struct ctx_trace_header header = {.version = CTX_TRACE_VERSION};
static uint64_t limit;

static void on_create(void) {
  struct timespec now = {0};
  ctx_syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
  __builtin_memcpy(header.magic, CTX_TRACE_MAGIC, sizeof header.magic);
  header.id = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static struct ctxsan_file file = {
    .suffix = ".trace", .header = &header, .header_size = sizeof header, .on_create = on_create};

static inline void mention(struct mentions *mentions, uint32_t number) {
  uint32_t word = number / 64 % (MENTION_BYTES / 8);
  if (__atomic_load_n(&mentions->bits[word], __ATOMIC_RELAXED) >> number % 64 & 1)
    return;
  __atomic_fetch_or(&mentions->bits[word], (uint64_t)1 << number % 64, __ATOMIC_RELAXED);
  __atomic_fetch_max(&mentions->words, word + 1, __ATOMIC_RELEASE);
}

/* ---- Objects ------------------------------------------------------------------------------- */

static inline bool holds(struct ctxsan_instance instance, uint64_t offset) {
  struct ctxsan_instance found = ctxsan_object_at(instance.begin + offset);
  return found.begin == instance.begin && found.object == instance.object;
}

/* Only where an object begins is known, so its end is searched for. It has at least `size` bytes.
 */
static uint64_t measure(struct ctxsan_instance instance, uint64_t size) {
  static uint64_t guesses[1 << 12];
  uint64_t *guess = &guesses[instance.begin * 0x9E3779B97F4A7C15u >> 52];
  uint64_t step = __atomic_load_n(guess, __ATOMIC_RELAXED);
  if (step >= size && holds(instance, step - 1) && !holds(instance, step))
    return step;
  for (step = CTX_TRACE_LARGE; holds(instance, size + step - 1); step *= 2)
    size += step;
  while (step /= 2)
    size += holds(instance, size + step - 1) ? step : 0;
  __atomic_store_n(guess, size, __ATOMIC_RELAXED);
  return size;
}

static uint32_t locate(uint64_t address, struct ctx_trace_extent *extent) {
  enum { NEAR = 256 };
  struct ctxsan_instance instance = ctxsan_object_at(address);
  if (!instance.object) {
    *extent = (struct ctx_trace_extent){address - address % NEAR, NEAR};
    return 0;
  }
  mention(&objects, instance.object);
  uint64_t size = address - instance.begin + 1;
  if (size >= CTX_TRACE_LARGE || holds(instance, CTX_TRACE_LARGE - 1))
    size = measure(instance, size > CTX_TRACE_LARGE ? size : CTX_TRACE_LARGE);
  *extent = (struct ctx_trace_extent){instance.begin, size};
  return instance.object;
}

/* ---- From steps to the file ---------------------------------------------------------------- */

static void write_block(struct ctxsan_self *self) {
  struct state *state = self->state;
  const struct ctx_trace_predictor *predictor = &state->encoder.predictor;
  if (state->encoder.events) {
    for (uint32_t i = 1; i < predictor->site_count; i++) {
      const struct ctx_trace_site *site = &predictor->sites[i];
      struct ctxsan_key key = {.context = ctx_trace_key_context(site->key)};
      mention(&contexts, key.context);
      if (!state->counts_each && ctx_trace_key_kind(site->key) <= CTX_TRACE_STORE)
        *ctxsan_row_at(self, key) += site->count;
    }
    struct ctx_trace_block *block = ctx_trace_finish(&state->encoder, self->thread, &checksum);
    if (!ctxsan_append(&file, block, sizeof *block + block->size, limit))
      ctxsan_lose("trace",
                  "Accesses were counted, but the trace had no room for them. Raise max_trace, or "
                  "record a part of the run with start=0 and ctxsan_start().",
                  block->accesses);
  }
  ctx_trace_start(&state->encoder, &state->room);
}

/* Drops whatever the thread has not yet written. */
static void restart(struct ctxsan_self *self) {
  struct state *state = self->state;
  ctxsan_close_queue();
  memset(state->steps, 0, sizeof state->steps);
  memset(state->room.numbers, 0, sizeof state->room.numbers);
  ctx_trace_start(&state->encoder, &state->room);
  state->filled = 0;
  state->is_busy = false;
}

static void lose_to_signal(uint64_t count) {
  ctxsan_lose("trace_interrupted",
              "Events are missing from the trace and its counts, because a signal came while they "
              "were being recorded.",
              count);
}

/* Call it with the queue closed. */
static void encode(struct ctxsan_self *self) {
  struct state *state = self->state;
  if (state->is_busy) {
    lose_to_signal(state->encoder.events + state->filled);
    restart(self);
  }
  state->is_busy = true;
  const struct ctxsan_step *step = state->steps, *end = step + state->filled;
  while ((step = ctx_trace_add(&state->encoder, locate, step, end)) < end) {
    if (ctx_trace_is_full(&state->encoder))
      write_block(self);
    else if (!step++->key)
      lose_to_signal(1);
  }
  memset(state->steps, 0, state->filled * sizeof *step);
  state->filled = 0;
  state->is_busy = false;
}

static inline void close_queue(struct state *state) {
  const struct ctxsan_step *end = ctxsan_close_queue();
  if (end >= state->steps && end <= state->steps + ROOM_FOR_STEPS)
    state->filled = (size_t)(end - state->steps);
}

static inline void open_queue(struct state *state) {
  if (!state->counts_each && state->filled < STEPS)
    ctxsan_open_queue(state->steps + state->filled, STEPS - state->filled);
}

/* It may run on another thread, which cannot ask the queue how far it has come. */
static void flush(struct ctxsan_self *self) {
  struct state *state = self->state;
  ctxsan_close_queue();
  for (state->filled = ROOM_FOR_STEPS; state->filled && !state->steps[state->filled - 1].key;)
    state->filled--;
  encode(self);
  write_block(self);
}

/* ---- Events -------------------------------------------------------------------------------- */

static void on_thread_begin(struct ctxsan_self *self) {
  struct state *state = self->state;
  state->counts_each = !ctxsan_open_queue(state->steps, 0);
}

static inline void record(struct ctxsan_self *self, uint64_t key, uint64_t address) {
  struct state *state = self->state;
  close_queue(state);
  if (state->filled >= STEPS || state->is_busy)
    encode(self);
  state->steps[state->filled++] = (struct ctxsan_step){key, address};
  open_queue(state);
}

static inline void record_access(struct ctxsan_self *self, enum ctx_trace_kind kind,
                                 const struct ctxsan_access *access) {
  for (uint64_t done = 0, size; done < access->size; done += size) {
    size = access->size - done < CTX_TRACE_MAX_SIZE ? access->size - done : CTX_TRACE_MAX_SIZE;
    record(self, ctx_trace_key(kind, access->context, (uint32_t)size), access->address + done);
    if (((struct state *)self->state)->counts_each && kind != CTX_TRACE_PREFETCH)
      ++*ctxsan_row(self, access->context);
  }
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  record_access(self, CTX_TRACE_LOAD, load);
}

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  record_access(self, CTX_TRACE_STORE, store);
}

static void on_prefetch(struct ctxsan_self *self, const struct ctxsan_access *prefetch) {
  record_access(self, CTX_TRACE_PREFETCH, prefetch);
}

static void on_branch(struct ctxsan_self *self, const struct ctxsan_branch *branch) {
  bool is_conditional = branch->kind == CTXSAN_BRANCH_CONDITIONAL;
  record(self,
         ctx_trace_key(is_conditional ? CTX_TRACE_BRANCH : CTX_TRACE_JUMP, branch->context,
                       branch->outcome),
         0);
}

/* Steps get their objects as they are encoded, so that must be before the block goes. Only a large
 * one makes every site look again: a site that goes straight from a small block to the one that
 * took its place keeps the first one's object. */
static void on_free(struct ctxsan_self *self, const struct ctxsan_allocation *block) {
  struct state *state = self->state;
  close_queue(state);
  encode(self);
  if (block->size >= CTX_TRACE_LARGE)
    ctx_trace_forget_objects(&state->encoder);
  open_queue(state);
}

/* ---- The index ----------------------------------------------------------------------------- */

static struct ctx_trace_pair context_pair(uint32_t context) {
  bool is_pointer = ctxsan_site_of(context).lane == CTXSAN_LANE_POINTER;
  return (struct ctx_trace_pair){context, ctxsan_profile_context(context),
                                 is_pointer ? CTX_TRACE_POINTER : 0};
}

static struct ctx_trace_pair object_pair(uint32_t object) {
  return (struct ctx_trace_pair){object, ctxsan_profile_object(object), 0};
}

/* Only counts them if `pairs` is null. Other threads may add more meanwhile. */
static uint32_t list(const struct mentions *mentions, struct ctx_trace_pair (*pair_of)(uint32_t),
                     struct ctx_trace_pair *pairs, uint32_t room) {
  uint32_t count = 0, words = __atomic_load_n(&mentions->words, __ATOMIC_ACQUIRE);
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t bits = __atomic_load_n(&mentions->bits[word], __ATOMIC_RELAXED);
         bits && count < room; bits &= bits - 1, count++) {
      if (pairs)
        pairs[count] = pair_of(word * 64 + __builtin_ctzll(bits));
    }
  return count;
}

static uint64_t append_index(void) {
  uint32_t context_room = list(&contexts, context_pair, NULL, UINT32_MAX);
  uint32_t object_room = list(&objects, object_pair, NULL, UINT32_MAX);
  struct {
    struct ctx_trace_block block;
    struct ctx_trace_index index;
    struct ctx_trace_pair pairs[];
  } *whole;
  size_t size = sizeof *whole + ((size_t)context_room + object_room) * sizeof *whole->pairs;
  if (!(whole = ctxsan_map(size)))
    return 0;
  whole->index = settings;
  whole->index.context_count = list(&contexts, context_pair, whole->pairs, context_room);
  whole->index.object_count = list(&objects, object_pair, whole->pairs + context_room, object_room);
  whole->block.kind = CTX_TRACE_INDEX;
  whole->block.size = (uint32_t)(size - sizeof whole->block);
  whole->block.checksum = ctx_trace_checksum(&checksum, &whole->block);
  uint64_t offset = ctxsan_append(&file, whole, size, 0);
  ctxsan_unmap(whole, size);
  return offset;
}

static void on_profile(struct ctxsan_self *self) {
  static char text[48];
  if (self)
    flush(self);
  uint64_t offset = append_index();
  ctx_format(text, sizeof text, "%lu:%lu", offset, header.id);
  ctxsan_property(CTX_TRACE_FILE_PROPERTY, offset ? file.path : NULL);
  ctxsan_property(CTX_TRACE_INDEX_PROPERTY, offset ? text : NULL);
}

static void on_start(struct ctxsan_client *client) {
  (void)client;
  char text[CTX_GEOMETRY_TEXT];
  struct ctx_geometry geometry;
  if (!ctx_geometry_parse(&geometry, ctxsan_option("cache"), ctxsan_option("cache_line"), text))
    ctxsan_refuse("%s", text);
  ctx_geometry_format(&geometry, text);
  ctx_format(settings.cache, sizeof settings.cache, "%s", text);
  settings.cache_line = 1u << geometry.line_shift;
  settings.prefetch = ctxsan_flag("prefetch");
  for (const char *digit = ctxsan_option("max_trace"); *digit; digit++)
    limit = *digit >= '0' && *digit <= '9' ? limit * 10 + ((uint64_t)(*digit - '0') << 20) : limit;
  limit -= limit / 16; /* For the index. */
  contexts.bits = ctxsan_map(MENTION_BYTES);
  objects.bits = ctxsan_map(MENTION_BYTES);
  if (!contexts.bits || !objects.bits)
    ctxsan_refuse("there is no memory for a trace; raise the process's memory limit (ulimit -v)");
  ctx_checksum_init(&checksum);
  static char program[sizeof file.path];
  ctx_syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program, sizeof program - 1);
  ctxsan_property(CTX_TRACE_PROGRAM_PROPERTY, program);
  ctxsan_append(&file, "", 0, 0); /* Before a child can take the plain name. */
}

static struct ctxsan_client trace = {.abi = CTXSAN_CLIENT_ABI,
                                     .flags = CTXSAN_NEEDS_OBJECTS,
                                     .name = "trace",
                                     .help = "The accesses in the trace beside this profile.",
                                     .metrics = metrics,
                                     .state_size = sizeof(struct state),
                                     .on_start = on_start,
                                     .on_thread_begin = on_thread_begin,
                                     .on_thread_end = flush,
                                     .on_fork = restart,
                                     .on_profile = on_profile,
                                     .on_load = on_load,
                                     .on_store = on_store,
                                     .on_prefetch = on_prefetch,
                                     .on_free = on_free,
                                     .on_branch = on_branch};
CTXSAN_REGISTER(trace);
CTX_QUEUED(trace);
