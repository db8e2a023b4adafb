/* trace.c: records each thread's accesses and branches, for `ctxsan dice`. They wait in the
 * thread's queue, are encoded a few hundred at a time, and go to the file in blocks. */
#include "analyses/trace/extents.h"
#include "analyses/trace/file.h"
#include "common/support/basics.h"
#include "ctxsan/inline.h"

#include <string.h>

static const struct ctxsan_metric metrics[] = {
    {"accesses", "accesses", .help = "Loads and stores, for `ctxsan dice` to replay."}, {0}};

enum { STEPS = 512, STEP_CAPACITY = STEPS + 2 * CTXSAN_QUEUE_SLACK };
_Static_assert(CTX_TRACE_LOAD + 1 == CTXSAN_STEP_LOAD && CTX_TRACE_STORE + 1 == CTXSAN_STEP_STORE &&
                   CTX_TRACE_BRANCH + 1 == CTXSAN_STEP_BRANCH &&
                   CTX_TRACE_JUMP + 1 == CTXSAN_STEP_JUMP,
               "a step's key is a site's");

struct state {
  size_t filled;         /* The steps that hold events, while the queue is closed. */
  bool counts_each;      /* There is no queue, and each callback counts in the row at hand. */
  volatile bool is_busy; /* It stays set if a signal handler jumps out of the encoder. */
  struct ctx_trace_encoder encoder;
  struct ctxsan_step steps[STEP_CAPACITY];
  struct ctx_trace_buffer buffer;
};

/* ---- From steps to the file ---------------------------------------------------------------- */

static void write_block(struct ctxsan_self *self) {
  struct state *state = self->state;
  const struct ctx_trace_predictor *predictor = &state->encoder.predictor;
  for (uint32_t i = 1; i < predictor->site_count && !state->counts_each; i++) {
    const struct ctx_trace_site *site = &predictor->sites[i];
    struct ctxsan_key key = {.context = ctx_trace_key_context(site->key)};
    if (ctx_trace_key_kind(site->key) <= CTX_TRACE_STORE)
      *ctxsan_row_at(self, key) += site->count;
  }
  if (state->encoder.events)
    ctx_trace_file_add(&state->encoder, self->thread);
  ctx_trace_start(&state->encoder, &state->buffer);
}

/* Drops whatever the thread has not yet written. */
static void restart(struct ctxsan_self *self) {
  struct state *state = self->state;
  ctxsan_close_queue();
  memset(state->steps, 0, sizeof state->steps);
  memset(state->buffer.numbers, 0, sizeof state->buffer.numbers);
  ctx_trace_start(&state->encoder, &state->buffer);
  state->filled = 0;
  state->is_busy = false;
}

static void lose_to_signal(uint64_t count) {
  ctxsan_lose("trace_interrupted",
              "Events are missing from the trace and its counts, because a signal came while they "
              "were being recorded.",
              count);
}

static uint32_t locate(uint64_t address, struct ctx_trace_extent *extent) {
  ctxsan_object object = ctx_extent_at(address, extent);
  if (object)
    ctx_trace_file_mention(object);
  return object;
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
  if (end >= state->steps && end <= state->steps + STEP_CAPACITY)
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
  for (state->filled = STEP_CAPACITY; state->filled && !state->steps[state->filled - 1].key;)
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
    size = ctx_min(access->size - done, CTX_TRACE_MAX_SIZE);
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

static void on_profile(struct ctxsan_self *self) {
  if (self)
    flush(self);
  ctx_trace_file_index();
}

static void on_start(struct ctxsan_client *client) {
  (void)client;
  ctx_trace_file_open();
}

CTXSAN_QUEUE_HOOKS(hooks);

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
                                     .on_branch = on_branch,
                                     .hooks = &hooks};
CTXSAN_REGISTER(trace);
