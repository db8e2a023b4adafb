#include "core/contexts/loops.h"

#include "common/support/map.h"
#include "core/contexts/tree.h"
#include "ctxsan/client.h"

enum { THREAD_TIME_BITS = 44, MOMENT_TIME_BITS = 64 - CTXSAN_CONTEXT_BITS };

const struct ctx_loop ctx_no_loop;

void ctx_loops_adopt(struct ctx_thread *thread) {
  static uint64_t ranges;
  /* A client keeps too few bits to see the range, so they go on from the record's last thread. */
  uint64_t last = 0;
  for (const struct ctx_loop *loop = thread->loops.inner; loop; loop = loop->inner)
    last = ctx_max(last, loop->shared.iteration);
  __ctxsan_tls.clock =
      (CTX_ADD(ranges, 1) + 1) << THREAD_TIME_BITS | (last + 1) % (UINT64_C(1) << MOMENT_TIME_BITS);
  __ctxsan_tls.loop = &thread->loops.shared;
}

void ctx_loops_begin_stack(struct ctx_thread *thread, const struct ctx_frame *root) {
  struct ctx_loop *first = &thread->loops;
  if (root != thread->root) {
    uint64_t key = ctx_hash(2, (uintptr_t)root) | 1;
    first = (struct ctx_loop *)ctx_table_get(&thread->children, key);
    if (!first && (first = ctx_pool_take(&thread->pool, sizeof *first)))
      ctx_table_set(&thread->children, key, (uintptr_t)first);
  }
  __ctxsan_tls.loop = (struct ctxsan_run *)first;
}

uint32_t ctxsan_scope_since(ctxsan_moment earlier) {
  const struct ctx_frame *frame =
      ctx_is_only_thread() ? NULL : ctx_frame_of(ctxsan_context_of(earlier));
  if (!earlier || (frame && frame->thread != ctx_own_thread))
    return 0;
  uint64_t now = __ctxsan_tls.clock;
  uint64_t age = (now - (earlier >> CTXSAN_CONTEXT_BITS)) % (UINT64_C(1) << MOMENT_TIME_BITS);
  return ctx_scope_since(now - age)->id;
}
