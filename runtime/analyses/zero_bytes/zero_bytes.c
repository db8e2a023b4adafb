/* zero_bytes.c: loads that fetch more than their values need. A narrower type, or a sparse layout,
 * would spare the cache those bytes. */
#include "ctxsan/inline.h"

enum { BYTES, WASTED };

static const struct ctxsan_metric metrics[] = {
    [BYTES] = {"bytes", "bytes", "All bytes loaded.", .is_base = true},
    [WASTED] = {"wasted", "bytes",
                .help = "High-order zero bytes of integers, and floating-point zeros."},
    {0}};

/* With no branch, since values follow no pattern. */
static inline uint64_t high_zeros(uint64_t bits, uint64_t size) {
  return size - (71 - __builtin_clzll(bits | 1)) / 8 + !bits;
}

/* The value is little-endian. Minus zero is a zero too. */
static inline uint64_t zeros_in(const char *value, uint64_t size, unsigned lane) {
  uint64_t step = (size - 1) % 8 + 1, below = size - step, top = ctxsan_bits(value + below, step);
  if (lane != CTXSAN_LANE_INTEGER)
    top &= ~(UINT64_C(1) << (8 * step - 1));
  uint64_t zeros = high_zeros(top, step);
  for (; below && zeros == size - below; below -= 8)
    zeros += high_zeros(ctxsan_bits(value + below - 8, 8), 8);
  return lane == CTXSAN_LANE_INTEGER || zeros == size ? zeros : 0;
}

/* What a load cannot say of itself is in its site, which is slow to find, so it is remembered. */
struct state {
  struct site {
    uint64_t key; /* The object at hand, and the context. */
    uint64_t *row;
    uint32_t lane_size; /* 0 if it has no zeros to count. */
  } sites[1 << 13];
};

__attribute__((noinline)) static void learn(struct ctxsan_self *self, struct site *site,
                                            uint64_t key) {
  struct ctxsan_site_info info = ctxsan_site_of((ctxsan_context)key);
  /* No type could make a pointer narrower. */
  *site = (struct site){key, ctxsan_row(self, (ctxsan_context)key),
                        info.lane == CTXSAN_LANE_POINTER ? 0
                        : info.is_vector                 ? info.lane_size
                                                         : UINT32_MAX};
}

__attribute__((noinline)) static uint64_t zeros_in_lanes(const char *value, uint64_t size,
                                                         unsigned lane, uint64_t step) {
  uint64_t zeros = 0;
  for (uint64_t at = 0; at + step <= size; at += step)
    zeros += zeros_in(value + at, step, lane);
  return zeros;
}

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  struct state *state = self->state;
  struct site *site = &state->sites[load->context % (sizeof state->sites / sizeof *site)];
  uint64_t key = (uint64_t)self->object << 32 | load->context, size = load->size;
  if (__builtin_expect(site->key != key || !site->row, 0))
    learn(self, site, key);
  uint64_t *row = site->row, step = site->lane_size;
  row[BYTES] += size;
  if (load->lane == CTXSAN_LANE_BYTES || !step)
    return;
  if (step >= size)
    row[WASTED] += zeros_in(load->value, size, load->lane);
  else if (size == 16 && step == 4) /* The commonest vector. */
    for (uint64_t at = 0; at < 16; at += 4)
      row[WASTED] += zeros_in((const char *)load->value + at, 4, load->lane);
  else
    row[WASTED] += zeros_in_lanes(load->value, size, load->lane, step);
}

CTXSAN_INLINE_HOOKS(hooks, on_load, NULL);

static struct ctxsan_client zero_bytes = {.abi = CTXSAN_CLIENT_ABI,
                                          .name = "zero-bytes",
                                          .help = "Loaded bytes that hold no information.",
                                          .metrics = metrics,
                                          .state_size = sizeof(struct state),
                                          .on_load = on_load,
                                          .hooks = &hooks};
CTXSAN_REGISTER(zero_bytes);
