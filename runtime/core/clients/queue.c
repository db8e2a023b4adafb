#include "core/clients/queue.h"

#include "core/base/watch.h"

bool ctxsan_open_queue(struct ctxsan_step *steps, size_t count) {
  uint64_t analyses = ctx_watch.analyses & ~(UINT64_C(1) << CTX_ANALYSIS_calls);
  if (analyses & (analyses - 1))
    return false;
  __ctxsan_tls.next_step = (uintptr_t)steps;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __ctxsan_tls.steps_end = (uintptr_t)(steps + count);
  return true;
}

struct ctxsan_step *ctxsan_close_queue(void) {
  uintptr_t end = __ctxsan_tls.steps_end;
  __ctxsan_tls.steps_end = 0;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return end ? (struct ctxsan_step *)__ctxsan_tls.next_step : NULL;
}
