/* small_io.c: finds transfers that a buffer would have joined to the one before, and files that are
 * opened again for nothing. docs/analyses.md has the rules. */
#include "analyses/shared/recent.h"

enum { CALLS, BYTES, WASTED, READS, FLUSHES, REOPENS, REREAD, MOVED };

static const struct ctxsan_metric metrics[] = {
    [CALLS] = {"calls", "calls", "Reads, writes and opens that reach the kernel.", .is_base = true},
    [BYTES] = {"bytes", "bytes", .help = "What they moved."},
    [WASTED] = {"wasted", "calls", .help = "Those that could be joined to an earlier one."},
    [READS] = {"reads", "calls", .help = "The wasted ones that read."},
    [FLUSHES] = {"flushes", "calls", .help = "The wasted ones that a stream made."},
    [REOPENS] = {"reopens", "calls", .help = "The wasted ones that open a file."},
    [REREAD] = {"reread", "bytes", .help = "The sizes of the files opened again for reading."},
    [MOVED] = {"moved", "bytes", .help = "What the wasted calls moved."},
    {0}};

enum { SMALL = 4096, BUFFER = 65536, DESCRIPTORS = 256, FILES = 2048 };

/* A thread's latest transfers on one descriptor, which one buffer would hold. */
struct batch {
  int descriptor;
  uint8_t medium; /* enum ctxsan_medium; 0 until the kernel has been asked. */
  uint8_t kind;
  ctxsan_context context; /* Of the last; 0 if the next cannot join it. */
  uint32_t bytes;
  uint64_t changes, turn;
  int64_t offset;   /* Where the last pread or pwrite ended, or -1. */
  int64_t position; /* The descriptor's own, if a seek has shown it; or -1. */
};

struct state {
  uint64_t waits, received, sent, gaps;
  struct batch batches[DESCRIPTORS];
  CTX_RECENT_SET(FILES) files;
};

/* How often any thread has opened or closed a descriptor with each remainder. */
static uint64_t changes[DESCRIPTORS];

static struct batch *batch_of(struct state *state, int descriptor) {
  struct batch *batch = &state->batches[descriptor % DESCRIPTORS];
  uint64_t now =
      __atomic_load_n(&changes[descriptor % DESCRIPTORS], __ATOMIC_RELAXED) + state->gaps;
  if (!batch->medium || batch->descriptor != descriptor || batch->changes != now)
    *batch =
        (struct batch){descriptor, ctxsan_medium_of(descriptor), .changes = now, .position = -1};
  return batch;
}

/* It changes when the thread waits, and for a channel when the other side may have had its say. */
static uint64_t take_turn(struct state *state, enum ctxsan_medium medium, bool is_read) {
  if (medium == CTXSAN_MEDIUM_FILE)
    return state->waits;
  ++*(is_read ? &state->received : &state->sent);
  return state->waits + (is_read ? state->sent : state->received);
}

static void transfer(struct ctxsan_self *self, const struct ctxsan_io *io) {
  struct batch *batch = batch_of(self->state, io->descriptor);
  bool is_read = io->kind != CTXSAN_IO_WRITE;
  uint64_t turn = take_turn(self->state, batch->medium, is_read);
  ctxsan_context earlier = batch->context;
  batch->context = 0;
  if (io->offset < 0 && batch->position >= 0)
    batch->position = io->is_stream ? -1 : batch->position + (int64_t)io->moved;
  if (io->kind == CTXSAN_IO_BUFFERED_READ)
    return;
  uint64_t *row = ctxsan_row(self, io->context);
  row[CALLS]++;
  row[BYTES] += io->moved;
  if (!io->moved || io->moved < io->asked || io->moved >= SMALL ||
      batch->medium == CTXSAN_MEDIUM_OTHER)
    return;
  if (earlier && batch->kind == io->kind && batch->turn == turn && batch->offset == io->offset &&
      batch->bytes + io->moved <= BUFFER) {
    row = ctxsan_pair(self, io->context, earlier);
    row[WASTED]++;
    row[MOVED] += io->moved;
    row[READS] += is_read;
    row[FLUSHES] += io->is_stream;
  } else {
    batch->bytes = 0;
  }
  batch->context = io->context;
  batch->kind = io->kind;
  batch->turn = turn;
  batch->bytes += io->moved;
  batch->offset = io->offset < 0 ? io->offset : io->offset + (int64_t)io->moved;
}

/* A seek to where the descriptor already is ends no batch. */
static void sought(struct state *state, const struct ctxsan_io *io) {
  struct batch *batch = batch_of(state, io->descriptor);
  if (io->offset < 0 || io->offset != batch->position)
    batch->context = 0;
  batch->position = io->offset;
}

static void opened(struct ctxsan_self *self, const struct ctxsan_io *io) {
  struct state *state = self->state;
  ctxsan_row(self, io->context)[CALLS]++;
  struct ctxsan_open_file file = ctxsan_open_file_of(io->descriptor);
  if (!file.version && !file.appends)
    return;
  uint64_t digest = ctx_digest(ctx_digest(file.identity, state->gaps), file.version);
  struct ctx_recent *last = CTX_RECENT_AT(state->files, digest);
  if (last->context) {
    uint64_t *row = ctxsan_pair(self, io->context, last->context);
    row[WASTED]++;
    row[REOPENS]++;
    row[REREAD] += file.appends ? 0 : file.size;
  }
  last->context = io->context;
}

static void on_io(struct ctxsan_self *self, const struct ctxsan_io *io) {
  struct state *state = self->state;
  if (io->kind == CTXSAN_IO_WAIT) {
    state->waits++;
  } else if (io->kind == CTXSAN_IO_SEEK) {
    sought(state, io);
  } else if (io->kind == CTXSAN_IO_OPEN || io->kind == CTXSAN_IO_CLOSE) {
    __atomic_fetch_add(&changes[io->descriptor % DESCRIPTORS], 1, __ATOMIC_RELAXED);
    if (io->kind == CTXSAN_IO_OPEN)
      opened(self, io);
  } else {
    transfer(self, io);
  }
}

static void forget(struct ctxsan_self *self) { ((struct state *)self->state)->gaps++; }

static struct ctxsan_client small_io = {.abi = CTXSAN_CLIENT_ABI,
                                        .name = "small-io",
                                        .help = "System calls that could be one.",
                                        .metrics = metrics,
                                        .state_size = sizeof(struct state),
                                        .on_resume = forget,
                                        .on_fork = forget,
                                        .on_io = on_io};
CTXSAN_REGISTER(small_io);
