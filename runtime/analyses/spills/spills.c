/* spills.c: the stack traffic that the plain build's code generator adds. The pass finds it, and
 * the frames' counters say how often it ran, so this needs no events. */
#include "ctxsan/client.h"

enum { SPILLS, RELOADS, PUSHES, ACCESSES, FLOATING, SLOTS };

static const struct ctxsan_metric metrics[] = {
    [SPILLS] = {"spills", "accesses", .help = "Stores of a value that has no register to stay in."},
    [RELOADS] = {"reloads", "accesses", .help = "Loads of such a value."},
    [PUSHES] = {"pushes", "accesses", .help = "Saved registers, and arguments on the stack."},
    [ACCESSES] = {"accesses", "accesses", .help = "All three."},
    [FLOATING] = {"floating", "accesses",
                  .help = "The spills and reloads of floating-point and vector registers."},
    [SLOTS] = {"slots", "slots", "The stack slots that one loop uses for one kind of register.",
               .combine = CTXSAN_MAXIMUM},
    {0}};

static void on_counts(const struct ctxsan_counts *counts, uint64_t *row) {
  row[SPILLS] = counts->spills;
  row[RELOADS] = counts->reloads;
  row[PUSHES] = counts->pushes;
  row[ACCESSES] = counts->spills + counts->reloads + counts->pushes;
  row[FLOATING] = counts->is_float ? row[ACCESSES] : 0;
  row[SLOTS] = counts->slots;
}

static struct ctxsan_client spills = {.abi = CTXSAN_CLIENT_ABI,
                                      .name = "spills",
                                      .help = "Spills, reloads and pushes in the plain build.",
                                      .metrics = metrics,
                                      .on_counts = on_counts};
CTXSAN_REGISTER(spills);
