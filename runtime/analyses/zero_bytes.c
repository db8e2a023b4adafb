/* zero_bytes.c: loads that fetch more than their values need. A narrower type, or a sparse layout,
 * would spare the cache those bytes. */
#include "ctxsan/client.h"

enum { BYTES, WASTED };

static const struct ctxsan_metric metrics[] = {
    [BYTES] = {"bytes", "bytes", "All bytes loaded.", .is_base = true},
    [WASTED] = {"wasted", "bytes",
                .help = "High-order zero bytes of integers, and floating-point zeros."},
    {0}};

/* The zero bytes at the top of a little-endian number. */
static inline uint64_t high_zeros(const char *value, uint64_t size) {
  uint64_t zeros = 0;
  for (uint64_t step; size; size -= step) {
    step = (size - 1) % 8 + 1;
    uint64_t bits = ctxsan_bits(value + size - step, step);
    if (bits)
      return zeros + step - (71 - __builtin_clzll(bits)) / 8;
    zeros += step;
  }
  return zeros;
}

/* Minus zero is a zero too. */
static inline uint64_t float_zeros(const char *value, uint64_t size) {
  return !(value[size - 1] & 0x7F) && high_zeros(value, size - 1) == size - 1 ? size : 0;
}

static inline uint64_t zeros_in(const char *value, uint64_t size, unsigned lane) {
  return lane == CTXSAN_LANE_INTEGER ? high_zeros(value, size) : float_zeros(value, size);
}

/* What a load cannot say of itself is in its site, which is slow to find, so it is remembered. */
struct state {
  struct site {
    ctxsan_context context;
    uint8_t lane, lane_size;
    bool is_vector;
  } sites[1 << 12];
};

static void on_load(struct ctxsan_self *self, const struct ctxsan_access *load) {
  struct state *state = self->state;
  struct site *site = &state->sites[load->context % (sizeof state->sites / sizeof *site)];
  if (site->context != load->context) {
    struct ctxsan_site_info info = ctxsan_site_of(load->context);
    *site = (struct site){load->context, info.lane, info.lane_size, info.is_vector};
  }
  uint64_t *row = ctxsan_row(self, load->context);
  row[BYTES] += load->size;
  /* No type could make a pointer narrower, and a copy's bytes have no type. */
  if (load->lane == CTXSAN_LANE_BYTES || site->lane == CTXSAN_LANE_POINTER)
    return;
  uint64_t step = site->is_vector && site->lane_size < load->size ? site->lane_size : load->size;
  for (uint64_t at = 0; at + step <= load->size; at += step)
    row[WASTED] += zeros_in((const char *)load->value + at, step, load->lane);
}

static struct ctxsan_client zero_bytes = {.abi = CTXSAN_CLIENT_ABI,
                                          .name = "zero-bytes",
                                          .help = "Loaded bytes that hold no information.",
                                          .metrics = metrics,
                                          .state_size = sizeof(struct state),
                                          .on_load = on_load};
CTXSAN_REGISTER(zero_bytes);
