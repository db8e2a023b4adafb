/* reuse.c: how many other cache lines a thread touches between two uses of a line. */
#include "common/model/reuse.h"
#include "common/model/geometry.h"
#include "common/support/out.h"
#include "ctxsan/inline.h"

enum { COLD, FIRST_BIN };

static struct ctxsan_metric metrics[FIRST_BIN + CTX_REUSE_BINS + 1] = {
    [COLD] = {"cold", "uses", .help = "A thread's first use of a line."}};

static unsigned line_shift;

__attribute__((noinline)) static void count_slowly(struct ctxsan_self *self, uintptr_t address,
                                                   uint64_t size, ctxsan_context context) {
  uint64_t *row = ctxsan_row(self, context);
  uint64_t last = (address + size - 1) >> line_shift;
  for (uint64_t line = address >> line_shift; line <= last; line++) {
    uint32_t distance = ctx_reuse_touch(self->state, line);
    if (__builtin_expect(distance < CTX_REUSE_LOST, 1))
      row[FIRST_BIN + ctx_reuse_bin(distance)]++;
    else if (distance == CTX_REUSE_COLD)
      row[COLD]++;
    else
      ctxsan_lose("reuse_distances",
                  "There was no memory to follow every line. Raise ulimit -v, or cache_line.", 1);
  }
}

static void on_access(struct ctxsan_self *self, const struct ctxsan_access *access) {
  uint64_t line = access->address >> line_shift;
  uint64_t *row = ctxsan_known_row(self, access->context);
  uint32_t distance;
  if (row && line == (access->address + access->size - 1) >> line_shift &&
      ctx_reuse_touch_quickly(self->state, line, &distance))
    row[FIRST_BIN + ctx_reuse_bin(distance)]++;
  else
    count_slowly(self, access->address, access->size, access->context);
}

static void on_thread_begin(struct ctxsan_self *self) {
  ((struct ctx_reuse *)self->state)->memory = (struct ctx_memory){ctxsan_map, ctxsan_unmap};
}

static void on_thread_end(struct ctxsan_self *self) { ctx_reuse_clear(self->state); }

static void on_start(struct ctxsan_client *client) {
  static char text[CTX_GEOMETRY_TEXT], names[CTX_REUSE_BINS][24];
  struct ctx_geometry geometry;
  (void)client;
  if (!ctx_geometry_parse_line(&geometry, ctxsan_option("cache_line"), text))
    ctxsan_refuse("%s", text);
  line_shift = geometry.line_shift;
  ctx_format(text, sizeof text, "%u", 1u << line_shift);
  ctxsan_property("cache_line", text);
  for (unsigned bin = 0; bin < CTX_REUSE_BINS; bin++) {
    ctx_format(names[bin], sizeof names[bin], "distance_%u", 1u << bin >> 1);
    metrics[FIRST_BIN + bin] = (struct ctxsan_metric){
        .name = names[bin],
        .unit = "uses",
        .help = "Uses of a line after at least this many others, and fewer than the next bin's."};
  }
}

CTXSAN_INLINE_HOOKS(hooks, on_access, on_access);

static struct ctxsan_client reuse = {.abi = CTXSAN_CLIENT_ABI,
                                     .name = "reuse",
                                     .help = "Distinct lines touched between two uses of a line.",
                                     .metrics = metrics,
                                     .state_size = sizeof(struct ctx_reuse),
                                     .on_start = on_start,
                                     .on_thread_begin = on_thread_begin,
                                     .on_thread_end = on_thread_end,
                                     .on_load = on_access,
                                     .on_store = on_access,
                                     .hooks = &hooks};
CTXSAN_REGISTER(reuse);
