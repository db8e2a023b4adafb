/* Geometries, the stride prefetcher, the branch predictor, and reuse distance against a list. */
#include "check.h"
#include "common/model/geometry.h"
#include "common/model/predictor.h"
#include "common/model/prefetcher.h"
#include "common/model/reuse.h"
#include "common/support/pages.h"

static uint64_t seed;

static unsigned random_below(unsigned limit) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (seed >> 33) % limit;
}

/* The geometry as it is spelt again, or the error. */
static const char *parsed(const char *levels, const char *line) {
  static char text[CTX_GEOMETRY_TEXT];
  struct ctx_geometry geometry;
  if (ctx_geometry_parse(&geometry, levels, line, text))
    ctx_geometry_format(&geometry, text);
  return text;
}

static void test_geometry(void) {
  CHECK_TEXT(parsed("32768/8,1024k/16,30MiB/12", "64"), "32K/8,1M/16,30M/12");
  CHECK_TEXT(parsed("192/3", "32"), "192/3");
  CHECK_TEXT(parsed("32K/7", "64"), "cache=32K/7: the size of L1 must be a multiple of its 7 ways "
                                    "times the line's 64 bytes, such as 33152/7");
  static const char *const malformed[] = {"32K",   "32K/0", "0/8",  "32K/8,",
                                          "32X/8", "-1/8",  "1K/8x"};
  for (unsigned i = 0; i < sizeof malformed / sizeof *malformed; i++)
    assert(strstr(parsed(malformed[i], "64"), "must be SIZE/WAYS"));
  assert(strstr(parsed("1M/8,32K/8", "64"), "L2 must be at least as large as L1"));
  assert(strstr(parsed("99999999999999999999999G/8", "64"), "at most"));
  assert(strstr(parsed("1K/1,1K/1,1K/1,1K/1,1K/1,1K/1,1K/1,1K/1,1K/1", "64"), "1 to 8 levels"));
  assert(strstr(parsed("32K/8", "48"), "power of two from 8 to 4096"));
  assert(!strstr(parsed(NULL, NULL), "must"));
}

static void test_prefetcher(void) {
  static struct ctx_prefetcher prefetcher;
  static const struct {
    uint32_t instruction;
    uint64_t address;
    int64_t step;
  } trace[] = {{1, 4096, 0}, {1, 4112, 0},    {1, 4128, 64},  /* The third of a stride. */
               {1, 4144, 0}, {2, 9000, 0},    {1, 4160, 64},  /* Once for each line. */
               {2, 8800, 0}, {2, 8600, -200}, {1, 5000, 0}}; /* A jump ends the stream. */
  for (unsigned i = 0; i < sizeof trace / sizeof *trace; i++)
    assert(ctx_prefetcher_train(&prefetcher, trace[i].instruction, trace[i].address, 6) ==
           trace[i].step);
}

enum { JUMPS = 20000 };

/* The mispredictions of a pattern that is repeated, once it has been seen as often. */
static unsigned mispredicted(const uint8_t *pattern, unsigned length, bool is_indirect) {
  static struct ctx_predictor predictor;
  memset(&predictor, 0, sizeof predictor);
  unsigned wrong = 0;
  for (unsigned i = 0; i < 2 * JUMPS; i++) {
    unsigned outcome = pattern[i % length];
    bool is_wrong = is_indirect ? ctx_predict_indirect(&predictor, 7, outcome)
                                : ctx_predict_conditional(&predictor, 7, outcome);
    wrong += is_wrong && i >= JUMPS;
  }
  return wrong;
}

static void test_predictor(void) {
  static uint8_t pattern[2 * JUMPS];
  memset(pattern, 1, sizeof pattern);
  for (unsigned trips = 1; trips <= 64; trips++) { /* A loop's exit, within the history. */
    pattern[trips - 1] = 0;
    assert(mispredicted(pattern, trips, false) == 0);
    pattern[trips - 1] = 1;
  }
  pattern[199] = 0;
  assert(mispredicted(pattern, 200, false) == JUMPS / 200);

  for (unsigned i = 0; i < sizeof pattern; i++)
    pattern[i] = random_below(2);
  assert(mispredicted(pattern, 100, false) == 0);
  assert(abs((int)mispredicted(pattern, sizeof pattern, false) - JUMPS / 2) < JUMPS / 50);
  for (unsigned i = 0; i < sizeof pattern; i++) /* Noise is not taken for a pattern. */
    pattern[i] = !random_below(10);
  assert(abs((int)mispredicted(pattern, sizeof pattern, false) - JUMPS / 10) < JUMPS / 40);
  for (unsigned i = 0; i < sizeof pattern; i++)
    pattern[i] = random_below(4);
  assert(mispredicted(pattern, 50, true) == 0);
  assert(abs((int)mispredicted(pattern, sizeof pattern, true) - JUMPS * 3 / 4) < JUMPS / 50);
}

/* Only the history tells what follows the target 0, so no two targets may look alike in it. */
static void test_targets_in_history(void) {
  for (unsigned other = 2; other <= UINT8_MAX; other++)
    assert(mispredicted((const uint8_t[]){0, 1, 0, other}, 4, true) == 0);
}

/* Long enough for the log to be compacted in place, and to grow by a level. */
static void test_reuse(void) {
  enum { LINES = 12000 };
  static struct ctx_reuse reuse = {.memory = {ctx_pages_map, ctx_pages_unmap}};
  static uint32_t stack[LINES + 1];
  uint32_t count = 0;
  for (unsigned i = 0; i < 200000; i++) {
    static const unsigned ranges[] = {2, 40, 500, LINES};
    uint32_t line = random_below(ranges[random_below(i < 40000 ? 3 : 4)]), at = 0;
    for (stack[count] = line; stack[at] != line;)
      at++;
    uint32_t expected = at < count ? at : CTX_REUSE_COLD;
    count += at == count;
    memmove(stack + 1, stack, at * sizeof *stack);
    stack[0] = line;
    assert(ctx_reuse_touch(&reuse, line % 3 * (UINT64_C(1) << 40) + line) == expected);
  }
  ctx_reuse_clear(&reuse);
  assert(ctx_reuse_touch(&reuse, 0) == CTX_REUSE_COLD);
  ctx_reuse_clear(&reuse);
  assert(ctx_reuse_bin(0) == 0 && ctx_reuse_bin(1) == 1 && ctx_reuse_bin(3) == 2);
  assert(ctx_reuse_bin(4) == 3 && ctx_reuse_bin((1 << 30) - 1) == CTX_REUSE_BINS - 1);
}

int main(void) {
  test_geometry();
  test_prefetcher();
  test_predictor();
  test_targets_in_history();
  test_reuse();
}
