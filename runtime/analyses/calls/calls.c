/* calls.c: hot paths. It asks for no events, and so costs the running program nothing more. */
#include "ctxsan/client.h"

enum { CALLS, INSTRUCTIONS, LOADS, STORES };

static const struct ctxsan_metric metrics[] = {
    [CALLS] = {"calls", "calls", .help = "Entries to the function."},
    [INSTRUCTIONS] = {"instructions", "instructions", .help = "IR instructions run."},
    [LOADS] = {"loads", "accesses", .help = "Instructions that load."},
    [STORES] = {"stores", "accesses", .help = "Instructions that store."},
    {0}};

static void on_counts(const struct ctxsan_counts *counts, uint64_t *row) {
  row[CALLS] = counts->calls;
  row[INSTRUCTIONS] = counts->instructions;
  row[LOADS] = counts->loads;
  row[STORES] = counts->stores;
}

static struct ctxsan_client calls = {.abi = CTXSAN_CLIENT_ABI,
                                     .name = "calls",
                                     .help = "Where the program runs.",
                                     .metrics = metrics,
                                     .on_counts = on_counts};
CTXSAN_REGISTER(calls);
