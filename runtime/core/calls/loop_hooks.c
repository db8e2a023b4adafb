/* loop_hooks.c: the hooks that keep the records of contexts/loops.h. */
#include "core/base/losses.h"
#include "core/base/process.h"
#include "core/clients/clients.h"
#include "core/contexts/thread.h"

enum { STRIDE = 16 };

/* A record whose depth is a multiple of a power of STRIDE leads that many records out. */
static const struct ctx_loop *far_from(const struct ctx_loop *loop) {
  uint32_t span = 1;
  while (loop->depth / span % STRIDE == 0)
    span *= STRIDE;
  const struct ctx_loop *far = loop->outer;
  while (far->depth > loop->depth - span)
    far = far->far ? far->far : far->outer;
  return span > 1 ? far : NULL;
}

static void tell(const struct ctx_loop *loop, enum ctxsan_loop_step step) {
  struct ctxsan_loop_event event = {ctx_scope_handle(loop->across.id), loop->depth, step};
  if (CTX_WANTS(on_loop) && event.context)
    CTX_DELIVER(on_loop, &event);
}

/* A signal handler's loops go inside the innermost, so that is set before it is filled in. */
CTX_INLINE void begin(struct ctx_loop *loop, uint32_t handle) {
  __ctxsan_tls.loop = &loop->shared;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  uint64_t now = ++__ctxsan_tls.clock;
  loop->shared = (struct ctxsan_run){now, now};
  loop->across = (struct ctx_scope){ctx_scope_salt(2 * handle), 2 * handle};
  loop->within = (struct ctx_scope){ctx_scope_salt(2 * handle + 1), 2 * handle + 1};
}

CTX_NOINLINE CTXSAN_HOOK static struct ctxsan_run *begin_slowly(struct ctx_loop *outer,
                                                                uint32_t handle) {
  /* For a loop that began before the runtime, or has no memory. Its pairs get no scope. */
  static struct ctx_loop unseen;
  if (!outer || outer == &unseen || !CTX_LOAD(ctx_running))
    return &unseen.shared;
  if (!outer->inner) {
    struct ctx_loop *loop = ctx_pool_take(&ctx_thread()->pool, sizeof *loop);
    if (!loop) {
      CTX_LOSE(tags);
      return &unseen.shared;
    }
    *loop = (struct ctx_loop){.depth = outer->depth + 1, .outer = outer};
    loop->far = far_from(loop);
    outer->inner = loop;
  }
  begin(outer->inner, handle);
  tell(outer->inner, CTXSAN_LOOP_ENTERED);
  return &outer->inner->shared;
}

CTXSAN_HOOK struct ctxsan_run *__ctxsan_loop(struct ctxsan_run *outer, uint32_t handle) {
  struct ctx_loop *loop = outer ? ((struct ctx_loop *)outer)->inner : NULL;
  if (CTX_UNLIKELY(!loop) || CTX_UNLIKELY(CTX_WANTS(on_loop)))
    return begin_slowly((struct ctx_loop *)outer, handle);
  begin(loop, handle);
  return &loop->shared;
}

CTXSAN_HOOK void __ctxsan_loop_iterated(struct ctxsan_run *run) {
  tell((struct ctx_loop *)run, CTXSAN_LOOP_ITERATED);
}

CTXSAN_HOOK void __ctxsan_loop_left(struct ctxsan_run *outer) {
  const struct ctx_loop *innermost = (struct ctx_loop *)__ctxsan_tls.loop, *last = innermost;
  while (last && &last->shared != outer)
    last = last->outer;
  /* After a jump from another fiber, that one's loops are not over. */
  for (const struct ctx_loop *loop = innermost; last && loop != last; loop = loop->outer)
    tell(loop, CTXSAN_LOOP_LEFT);
}
