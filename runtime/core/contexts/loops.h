/* loops.h: the loops that a thread is in, and the clock that says which of them holds a moment.
 *
 * A stack has one record for each depth, which the loops at that depth use in turn. Records are
 * never freed, so code that comes back from a jump or from another fiber can always name its own.
 * Each thread's clock has a range to itself, so no loop holds another thread's time. */
#ifndef CTX_CORE_CONTEXTS_LOOPS_H
#define CTX_CORE_CONTEXTS_LOOPS_H

#include "core/contexts/counts.h"

struct ctx_frame;
struct ctx_thread;

struct ctx_scope {
  uint64_t salt;
  uint32_t id;
};

/* At depth 0 is a record that holds all times in one iteration, and whose scopes are 0. */
struct ctx_loop {
  struct ctxsan_run shared;
  struct ctx_scope across, within; /* Iterations, and one of them. */
  uint32_t depth;
  struct ctx_loop *outer, *inner;
  const struct ctx_loop *far; /* Further out, so that a deep recursion is searched in few steps. */
};

/* A scope's id is a loop's handle, above a bit that says that one iteration holds both accesses. */
CTX_INLINE uint32_t ctx_scope_handle(uint32_t scope) { return scope >> 1; }
CTX_INLINE bool ctx_scope_is_one_iteration(uint32_t scope) { return scope & 1; }

extern CTX_HIDDEN const struct ctx_loop ctx_no_loop;

CTX_INLINE const struct ctx_scope *ctx_scope_since(uint64_t time) {
  const struct ctx_loop *loop = (const struct ctx_loop *)__ctxsan_tls.loop;
  if (CTX_UNLIKELY(!loop))
    return &ctx_no_loop.across;
  /* A branch here, unlike a conditional move, lets counting begin before the time is loaded. */
  if (time >= loop->shared.iteration) {
    __asm__ volatile("");
    return CTX_UNLIKELY(time > __ctxsan_tls.clock) ? &ctx_no_loop.across : &loop->within;
  }
  while (time < loop->shared.start) {
    loop = CTX_UNLIKELY(loop->far) && time < loop->far->shared.start ? loop->far : loop->outer;
    if (time >= loop->shared.iteration)
      return &loop->within;
  }
  return &loop->across;
}

/* The calling thread takes up this record, and gets a clock. */
void ctx_loops_adopt(struct ctx_thread *thread);

/* It is in no loop: on its own stack, or on the fiber's that has this root. */
void ctx_loops_begin_stack(struct ctx_thread *thread, const struct ctx_frame *root);

#endif
