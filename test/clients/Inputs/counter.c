/* Counts events, and disturbs all that it can. -DNAME names it. */
#include <ctxsan/client.h>
#include <errno.h>
#include <stdlib.h>

#ifndef NAME
#define NAME "counter"
#endif
#ifndef ABI
#define ABI CTXSAN_CLIENT_ABI
#endif

enum { STORES,
       WIDEST,
       BYTES,
       MEAN,
       TOUCHED };
static const struct ctxsan_metric metrics[] = {
    {.name = "stores"},
    {.name = "widest", .combine = CTXSAN_MAXIMUM},
    {.name = "bytes"},
    {.name = "mean", .combine = CTXSAN_RATIO, .numerator = BYTES, .denominator = STORES},
    {.name = "touched", .combine = CTXSAN_UNION},
    {0}};

static void on_store(struct ctxsan_self *self, const struct ctxsan_access *store) {
  uint64_t *row = ctxsan_row(self, store->context);
  row[STORES]++;
  row[BYTES] += store->size;
  row[WIDEST] = store->size > row[WIDEST] ? store->size : row[WIDEST];
  ctxsan_include(self, &row[TOUCHED], store->address, store->size);
#ifdef RUDE
  void *volatile block = malloc(10);
  free(block);
  volatile double zero = 0;
  zero = 1 / zero;
  errno = EDOM;
#endif
}

#ifdef CALLS
static void count_call(struct ctxsan_self *self, ctxsan_context function) { ctxsan_row(self, function)[STORES]++; }
#else
#define count_call NULL
#endif

static struct ctxsan_client counter = {
    .abi = ABI, .name = NAME, .metrics = metrics, .on_store = on_store, .on_call = count_call};
CTXSAN_REGISTER(counter);
