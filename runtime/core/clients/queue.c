/* queue.c: lends the hooks a client's queue. ctxsan_enqueue, in inline.h, fills it. */
#include "core/base/watch.h"
#include "core/clients/clients.h"

bool ctxsan_open_queue(struct ctxsan_step *steps, size_t count) {
  uint64_t analyses =
      ctx_watch.analyses & ~ctx_clients.only_counting & ~ctx_analyses_of_kind(CTXSAN_KIND_COUNTED);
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
