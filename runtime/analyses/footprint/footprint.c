/* footprint.c: the distinct bytes that each context touches. */
#include "ctxsan/inline.h"

enum { FOOTPRINT, BYTES };

static const struct ctxsan_metric metrics[] = {
    [FOOTPRINT] = {"footprint", "bytes", "Distinct bytes touched.", .combine = CTXSAN_UNION},
    [BYTES] = {"bytes", "bytes", .help = "All bytes loaded and stored."},
    {0}};

static void on_access(struct ctxsan_self *self, const struct ctxsan_access *access) {
  uint64_t *row = ctxsan_row(self, access->context);
  row[BYTES] += access->size;
  ctxsan_include(self, &row[FOOTPRINT], access->address, access->size);
}

CTXSAN_INLINE_HOOKS(hooks, on_access, on_access);

static struct ctxsan_client footprint = {.abi = CTXSAN_CLIENT_ABI,
                                         .name = "footprint",
                                         .help = "How much memory each part of the program uses.",
                                         .metrics = metrics,
                                         .on_load = on_access,
                                         .on_store = on_access,
                                         .hooks = &hooks};
CTXSAN_REGISTER(footprint);
