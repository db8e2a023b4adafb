/* trace.c: records each thread's accesses and branches in a file beside the profile, for `ctxsan
 * dice`. The file has the runtime's own numbers for contexts and objects, so for each profile that
 * is written it gets an index, which gives the profile's. */
#define CTX_INLINE_OBJECTS
#include "core/direct.h"
#include "ctxsan/client.h"
#include "model/geometry.h"
#include "support/out.h"
#include "support/syscall.h"
#include "trace/encoder.h"

#include <fcntl.h>
#include <time.h>

static const struct ctxsan_metric metrics[] = {
    {"accesses", "accesses", .help = "Loads and stores, for `ctxsan dice` to replay."}, {0}};

struct state {
  struct ctx_trace_encoder encoder;
  volatile bool is_busy; /* It stays set if a signal handler jumps out of a callback. */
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

/* Small blocks come and go too often for this. So a site that goes straight from one to the block
 * that took its place keeps the first one's object. */
static void on_free(struct ctxsan_self *self, const struct ctxsan_allocation *block) {
  if (block->size >= CTX_TRACE_LARGE)
    ctx_trace_forget_objects(&((struct state *)self->state)->encoder);
}

/* ---- Events -------------------------------------------------------------------------------- */

static void restart(struct ctxsan_self *self) {
  struct state *state = self->state;
  ctx_trace_start(&state->encoder, &state->room);
  state->is_busy = false;
}

static void flush(struct ctxsan_self *self) {
  struct state *state = self->state;
  const struct ctx_trace_predictor *predictor = &state->encoder.predictor;
  if (state->is_busy) {
    ctxsan_lose("trace_interrupted",
                "Accesses are missing from the trace, because a signal handler jumped away while "
                "one was being recorded.",
                predictor->accesses);
  } else if (state->encoder.events) {
    for (uint32_t i = 1; i < predictor->site_count; i++)
      mention(&contexts, ctx_trace_key_context(predictor->sites[i].key));
    struct ctx_trace_block *block = ctx_trace_finish(&state->encoder, self->thread, &checksum);
    if (!ctxsan_append(&file, block, sizeof *block + block->size, limit))
      ctxsan_lose("trace",
                  "Accesses were counted, but the trace had no room for them. Raise max_trace, or "
                  "record a part of the run with start=0 and ctxsan_start().",
                  block->accesses);
  }
  restart(self);
}

__attribute__((noinline)) static void record_slowly(struct ctxsan_self *self, uint64_t key,
                                                    uint64_t address) {
  struct state *state = self->state;
  if (state->is_busy || ctx_trace_is_full(&state->encoder))
    flush(self);
  state->is_busy = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  struct ctx_trace_site *site = ctx_trace_add(&state->encoder, key, address, locate);
  if (ctx_trace_key_kind(key) <= CTX_TRACE_STORE) {
    /* With the objects add-on, a site has a row for each object. */
    uint32_t context = ctx_trace_key_context(key);
    if (!site->counter)
      site->counter = ctxsan_row_at(self, (struct ctxsan_key){.context = context});
    ++*(self->object ? ctxsan_row(self, context) : site->counter);
  }
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  state->is_busy = false;
}

static inline __attribute__((always_inline)) void record(struct ctxsan_self *self,
                                                         enum ctx_trace_kind kind, uint32_t context,
                                                         uint32_t detail, uint64_t address) {
  struct state *state = self->state;
  uint64_t key = ctx_trace_key(kind, context, detail);
  if (__builtin_expect(!state->is_busy && !self->object, 1)) {
    state->is_busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    struct ctx_trace_site *site =
        ctx_trace_try(&state->encoder, key, kind < CTX_TRACE_BRANCH, address);
    if (site && kind <= CTX_TRACE_STORE)
      ++*site->counter;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    state->is_busy = false;
    if (__builtin_expect(site != NULL, 1))
      return;
  }
  record_slowly(self, key, address);
}

__attribute__((noinline)) static void record_parts(struct ctxsan_self *self,
                                                   enum ctx_trace_kind kind,
                                                   const struct ctxsan_access *access) {
  for (uint64_t done = 0, size; done < access->size; done += size) {
    size = access->size - done < CTX_TRACE_MAX_SIZE ? access->size - done : CTX_TRACE_MAX_SIZE;
    record_slowly(self, ctx_trace_key(kind, access->context, (uint32_t)size),
                  access->address + done);
  }
}

#define ON_ACCESS(name, kind)                                                                      \
  static void name(struct ctxsan_self *self, const struct ctxsan_access *access) {                 \
    if (__builtin_expect(access->size - 1 < CTX_TRACE_MAX_SIZE, 1))                                \
      record(self, kind, access->context, (uint32_t)access->size, access->address);                \
    else                                                                                           \
      record_parts(self, kind, access);                                                            \
  }
ON_ACCESS(on_load, CTX_TRACE_LOAD)
ON_ACCESS(on_store, CTX_TRACE_STORE)
ON_ACCESS(on_prefetch, CTX_TRACE_PREFETCH)

static void on_branch(struct ctxsan_self *self, const struct ctxsan_branch *branch) {
  if (branch->kind == CTXSAN_BRANCH_CONDITIONAL)
    record(self, CTX_TRACE_BRANCH, branch->context, branch->outcome, 0);
  else
    record(self, CTX_TRACE_JUMP, branch->context, branch->outcome, 0);
}

/* ---- The index ----------------------------------------------------------------------------- */

/* Only counts them if `pairs` is null. Other threads may add more meanwhile. */
static uint32_t list(const struct mentions *mentions, uint32_t (*in_profile)(uint32_t),
                     struct ctx_trace_pair *pairs, uint32_t room) {
  uint32_t count = 0, words = __atomic_load_n(&mentions->words, __ATOMIC_ACQUIRE);
  for (uint32_t word = 0; word < words; word++)
    for (uint64_t bits = __atomic_load_n(&mentions->bits[word], __ATOMIC_RELAXED);
         bits && count < room; bits &= bits - 1, count++) {
      uint32_t number = word * 64 + __builtin_ctzll(bits), index = in_profile(number);
      if (pairs)
        pairs[count] = (struct ctx_trace_pair){number, index};
    }
  return count;
}

static uint64_t append_index(void) {
  uint32_t context_room = list(&contexts, ctxsan_profile_context, NULL, UINT32_MAX);
  uint32_t object_room = list(&objects, ctxsan_profile_object, NULL, UINT32_MAX);
  struct {
    struct ctx_trace_block block;
    struct ctx_trace_index index;
    struct ctx_trace_pair pairs[];
  } *whole;
  size_t size = sizeof *whole + ((size_t)context_room + object_room) * sizeof *whole->pairs;
  if (!(whole = ctxsan_map(size)))
    return 0;
  whole->index = settings;
  whole->index.context_count = list(&contexts, ctxsan_profile_context, whole->pairs, context_room);
  whole->index.object_count =
      list(&objects, ctxsan_profile_object, whole->pairs + context_room, object_room);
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
                                     .on_thread_end = flush,
                                     .on_fork = restart,
                                     .on_profile = on_profile,
                                     .on_load = on_load,
                                     .on_store = on_store,
                                     .on_prefetch = on_prefetch,
                                     .on_free = on_free,
                                     .on_branch = on_branch};
CTXSAN_REGISTER(trace);
CTX_DIRECT(trace, on_load, on_store);
