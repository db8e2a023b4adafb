/* Finds loads that the processor cannot serve from its store buffer: some of their bytes have just
 * been stored, but not all by one store. Such a load waits for the stores to reach the cache. */
#include <ctxsan/client.h>

enum { LOADS, WASTED, RECENT = 8, WIDEST = 64 };
static const struct ctxsan_metric metrics[] = {
    [LOADS] = {"loads", "loads", "All loads.", .is_base = true},
    [WASTED] = {"wasted", "loads", .help = "Loads that wait for a narrower store."},
    {0}};

struct state { /* One for each thread. */
  uint64_t stores;
};
struct cell { /* One for each byte: its last store. */
  ctxsan_moment when;
  uint64_t number;
  uint32_t thread;
};

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  struct state *state = self->state;
  struct cell stored = {ctxsan_now(self, store->context), ++state->stores, self->thread};
  for (uint64_t i = 0; i < store->size && store->size <= WIDEST; i++) {
    struct cell *cell = CTXSAN_SHADOW(self, struct cell, 1, store->address + i);
    if (cell)
      *cell = stored;
  }
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  const struct state *state = self->state;
  struct cell newest = {0};
  uint64_t covered = 0; /* The bytes that the newest store wrote. */
  for (uint64_t i = 0; i < load->size && load->size <= WIDEST; i++) {
    const struct cell *cell = CTXSAN_SHADOW(self, struct cell, 1, load->address + i);
    if (!cell || cell->thread != self->thread || cell->number < newest.number)
      continue;
    covered = cell->number == newest.number ? covered + 1 : 1;
    newest = *cell;
  }
  ctxsan_row(self, load->context)[LOADS]++;
  if (newest.number && state->stores - newest.number < RECENT && covered < load->size)
    ctxsan_pair(self, load->context, newest.when)[WASTED]++;
}

static struct ctxsan_client forwarding = {.abi = CTXSAN_CLIENT_ABI,
                                          .name = "forwarding",
                                          .help = "Loads that store forwarding cannot serve.",
                                          .metrics = metrics,
                                          .state_size = sizeof(struct state),
                                          .shadow_size = sizeof(struct cell),
                                          .shadow_unit = 1,
                                          .on_load = on_load,
                                          .on_store = on_store};
CTXSAN_REGISTER(forwarding);
