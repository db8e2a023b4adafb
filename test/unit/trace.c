/* The trace's codec gives back what it was given, and the Dicer's arithmetic is right. */
#include "check.h"
#include "common/trace/encoder.h"
#include "ctxsan/dice/decoder.h"
#include "ctxsan/dice/distinct.h"
#include "ctxsan/dice/timing.h"

#include <math.h>

enum { STEPS = 3 << 19, OBJECTS = 5, OBJECT_SIZE = 1 << 16 };

static uint64_t draw(uint64_t *state) { return (*state = ctx_hash(*state + 1, 0)) >> 8; }

static uint32_t locate(uint64_t address, struct ctx_trace_extent *extent) {
  *extent = (struct ctx_trace_extent){address - address % OBJECT_SIZE, OBJECT_SIZE};
  return address / OBJECT_SIZE % OBJECTS;
}

/* A loop of strides, which one step in `rarity` leaves for any site and any address. */
static void invent(struct ctxsan_step *steps, uint64_t rarity, uint32_t sites) {
  uint64_t state = rarity + sites;
  for (uint32_t i = 0; i < STEPS; i++) {
    bool strays = draw(&state) % rarity == 0;
    uint32_t site = strays ? draw(&state) % sites : i % 7;
    uint64_t far = draw(&state) << 8 >> draw(&state) % 64;
    steps[i].key = ctx_trace_key(site % CTX_TRACE_KINDS, site, 1 + site % 3);
    steps[i].address = strays ? far : site * 1000003 + i / 7 * 8;
  }
}

/* Returns the bytes that the steps took. */
static uint64_t check_round_trip(struct ctx_arena *arena, const struct ctxsan_step *steps) {
  struct ctx_trace_pair objects[OBJECTS];
  for (uint32_t i = 0; i < OBJECTS; i++)
    objects[i] = (struct ctx_trace_pair){i, 10 * i, 0};
  struct ctx_trace_buffer *room = CTX_NEW(arena, struct ctx_trace_buffer, 1);
  struct ctx_trace_encoder encoder = {0};
  struct ctx_trace_decoder decoder = {
      .predictor.sites = CTX_NEW(arena, struct ctx_trace_site, CTX_TRACE_MAX_SITES),
      .objects = {objects, OBJECTS}};
  uint64_t bytes = 0;
  for (const struct ctxsan_step *step = steps, *end; step < steps + STEPS;) {
    ctx_trace_start(&encoder, room);
    end = ctx_trace_add(&encoder, locate, step, steps + STEPS);
    const struct ctx_trace_block *block = ctx_trace_finish(&encoder, 0, ctx_checksum_new(arena));
    assert(block->size <= CTX_TRACE_MAX_BYTES && block->events == end - step);
    bytes += block->size;
    ctx_trace_open_block(&decoder, block);
    for (const struct ctx_trace_site *site; (site = ctx_trace_read(&decoder)); step++) {
      assert(site->key == step->key);
      struct ctx_trace_extent bounds;
      uint32_t object = locate(step->address, &bounds);
      assert(!ctx_trace_has_address(site->key) ||
             (site->address == step->address && site->object == 10 * object &&
              site->bounds.begin == (object ? bounds.begin : 0)));
    }
    assert(step == end && !decoder.is_corrupt && decoder.predictor.accesses == block->accesses);
  }
  return bytes;
}

static double count_distinct(struct ctx_arena *arena, uint64_t accesses, uint64_t addresses,
                             uint64_t stride) {
  struct ctx_distinct *set = ctx_distinct_new(arena, accesses);
  ctx_distinct_add(set, 1);
  assert(ctx_distinct_take(set) == 1);
  for (uint64_t i = 0; i < accesses; i++)
    ctx_distinct_add(set, 0x7f0000000000 + stride * (i % addresses));
  return (double)ctx_distinct_take(set) / (double)addresses;
}

static void check_distinct(struct ctx_arena *arena) {
  assert(count_distinct(arena, CTX_MOST_EXACT, CTX_MOST_EXACT - 1, 8) == 1);
  for (uint64_t addresses = 1; addresses < 1 << 20; addresses *= 6)
    for (uint64_t stride = 1; stride <= 4096; stride *= 8)
      assert(fabs(count_distinct(arena, 1 << 19, addresses, stride) - 1) < 0.04);
}

static enum ctx_verdict verdict_of(double first, double second, double third) {
  struct ctx_timing timing;
  ctx_timing_from((double[]){log(first), log(second), log(third)}, 3, &timing);
  assert(fabs(timing.gain - (1 - cbrt(first * second * third))) < 1e-9);
  return ctx_timing_verdict(&timing, 0.05);
}

MAIN_WITH_ARENA(arena) {
  struct ctxsan_step *steps = CTX_NEW(arena, struct ctxsan_step, STEPS);
  invent(steps, UINT64_MAX, 1);
  assert(check_round_trip(arena, steps) < STEPS / 1000);
  invent(steps, 10, 20);
  check_round_trip(arena, steps);
  invent(steps, 1, 1 << 20); /* Blocks fill with sites before they fill with bytes. */
  check_round_trip(arena, steps);
  check_distinct(arena);

  assert(verdict_of(0.50, 0.51, 0.49) == CTX_CONFIRMED);
  assert(verdict_of(1.000, 1.001, 0.999) == CTX_REJECTED);
  assert(verdict_of(0.3, 0.9, 0.6) == CTX_INCONCLUSIVE); /* A large gain, but noisy. */
}
