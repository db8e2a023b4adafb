/* splice.c: which hypotheses each command tests, and in what order. */
#include "ctxsan/dice/inquiry.h"
#include "ctxsan/dice/ports.h"

enum { LARGEST_LIKELY_STRUCT = 512 };

void ctx_test_memory(struct ctx_inquiry *inquiry) {
  typedef double test(struct ctx_inquiry *);
  /* Several changes may remove the same misses, and the order decides which names the cause. */
  static test *const scattered[] = {ctx_test_conflict, ctx_test_phases, ctx_test_latency, NULL};
  static test *const records[] = {ctx_test_phases,
                                  ctx_test_fields,
                                  ctx_test_conflict,
                                  ctx_test_order,
                                  ctx_test_latency,
                                  ctx_test_working_set,
                                  NULL};
  static test *const rows[] = {ctx_test_conflict, ctx_test_phases, ctx_test_order, ctx_test_latency,
                               NULL};
  bool is_scattered = ctx_is_scattered(inquiry, &inquiry->work->stalls);
  test *const *tests = is_scattered                              ? scattered
                       : inquiry->stride > LARGEST_LIKELY_STRUCT ? rows
                                                                 : records;
  double avoidable = 1 - ctx_ratio(inquiry->baseline.cold, inquiry->baseline.region);
  for (test *const *next = tests; *next; next++) {
    double explained = (*next)(inquiry);
    bool is_settled = explained > 0 && explained >= avoidable / 2;
    /* A prefetch hides misses, and a better layout may still remove them. */
    if (*next == ctx_test_latency && tests != records)
      ctx_test_fields(inquiry);
    if (is_settled)
      return;
  }
}

void ctx_dice_chunks(struct ctx_dicer *dicer) {
  uint32_t regions[CTX_MOST_REGIONS], count = ctx_costly_regions(dicer, ctx_stall_cycles, regions);
  for (uint32_t i = 0; i < count; i++) {
    struct ctx_inquiry inquiry;
    ctx_inquiry_begin(&inquiry, dicer, regions[i], false);
    ctx_test_phases(&inquiry);
  }
}

void ctx_dice_splice(struct ctx_dicer *dicer) {
  struct ctx_inquiry inquiry;
  uint32_t regions[CTX_MOST_REGIONS], count = ctx_costly_regions(dicer, ctx_stall_cycles, regions);
  for (uint32_t i = 0; i < count; i++) {
    ctx_inquiry_begin(&inquiry, dicer, regions[i], false);
    ctx_test_memory(&inquiry);
  }
  count = ctx_costly_regions(dicer, ctx_misprediction_cycles, regions);
  for (uint32_t i = 0; i < count; i++) {
    ctx_inquiry_begin(&inquiry, dicer, regions[i], true);
    ctx_test_branches(&inquiry);
  }
  count = ctx_costly_regions(dicer, ctx_loop_bound, regions);
  for (uint32_t i = 0; i < count; i++) {
    struct ctx_loop_study study;
    if (ctx_study_loop(dicer, regions[i], &study))
      ctx_test_ports(dicer, &study, NULL);
  }
}
