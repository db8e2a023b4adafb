/* enter.c: the hooks of a function's entry and exit. An entry needs one when its caller's slot does
 * not hold its frame: the first call from a site, another target of an indirect call, or a call
 * from uninstrumented code. */
#include "core/base/watch.h"
#include "core/calls/call.h"
#include "core/calls/callback.h"
#include "core/clients/sync_events.h"
#include "core/contexts/timer.h"
#include "core/modules/marks.h"
#include "core/objects/escape.h"
#include "core/objects/lifetimes.h"
#include "core/shadow/shadow.h"

/* Whether the site called this very function, and not one that has since called back. */
static bool is_direct(uint64_t word, const struct ctxsan_function *function) {
  const struct ctxsan_site *site = ctx_call_site(word);
  if (site->kind != CTXSAN_SITE_CALL)
    return false;
  if (!(site->flags & CTXSAN_SITE_INDIRECT)) {
    const struct ctxsan_unit *unit = ctx_unit_of(ctx_call_frame(word)->function);
    return ctxsan_symbol_hash(ctx_unit_string(unit, site->callee)) == function->symbol_hash;
  }
  const void *target = __ctxsan_tls.target;
  return ctx_is_instrumented(target) && ctx_mark_of(target)->symbol_hash == function->symbol_hash;
}

static bool starts_thread(const struct ctx_thread *thread, const struct ctxsan_function *function) {
  return ctx_is_instrumented(thread->start.routine) &&
         ctx_mark_of(thread->start.routine)->symbol_hash == function->symbol_hash;
}

/* The caller's frames may lie where the variables of an earlier such call did. */
static struct ctx_frame *enter_outermost(struct ctx_thread *thread, uint64_t word,
                                         const struct ctxsan_function *function,
                                         void *const *return_slot) {
  enum { SAME_STACK = 1 << 20 };
  uintptr_t deeper = (uintptr_t)thread->outermost - (uintptr_t)return_slot;
  if (!ctx_watch.accesses || deeper >= SAME_STACK || !ctx_is_on_own_stack((uintptr_t)return_slot))
    deeper = 0;
  ctx_unseen_variables((uintptr_t)return_slot, deeper);
  bool is_callback = !starts_thread(thread, function);
  if (is_callback)
    ctx_lend_frames((uintptr_t)return_slot, ctx_max(deeper, -(uintptr_t)return_slot % CTX_CARD));
  ctx_loops_begin_stack(thread, thread->root);
  thread->outermost = return_slot;
  thread->outermost_return = *return_slot;
  __ctxsan_tls.call = word | (is_callback ? CTXSAN_CALL_NOTIFY : 0);
  if (is_callback && CTX_WANTS(on_sync))
    ctx_sync_called_back(function, 0);
  return ctx_tree_child(thread, word, function);
}

CTX_NOINLINE CTXSAN_HOOK static struct ctx_frame *enter_new(const struct ctxsan_function *function,
                                                            void *const *return_slot) {
  if (!CTX_LOAD(ctx_running))
    return ctx_tree_orphan(function);
  if (ctx_timer.timing)
    ctx_timer_called_back();
  struct ctx_thread *thread = ctx_thread();
  uint64_t word = __ctxsan_tls.call;
  if (!word)
    word = ctx_call_word(thread->root, 0);
  if (!ctx_call_site(word))
    return enter_outermost(thread, word, function, return_slot);

  struct ctx_frame *frame = ctx_callback_known(thread, word, function, return_slot);
  enum ctx_caller caller = CTX_CALLER_FOREIGN;
  if (!frame)
    caller = is_direct(word, function)
                 ? CTX_CALLER_DIRECT
                 : ctx_callback_enter(thread, word, function, return_slot, &frame);
  if (caller == CTX_CALLER_OUTERMOST)
    return enter_outermost(thread, ctx_call_word(thread->root, 0), function, return_slot);
  if (caller == CTX_CALLER_DIRECT) {
    frame = ctx_tree_child(thread, word, function);
    CTX_STORE(*ctx_call_slot(word), ctx_tree_is_settled(word, frame) ? &frame->shared : NULL);
    __ctxsan_tls.call = word;
  } else if (CTX_WANTS(on_sync)) {
    ctx_sync_called_back(function, ctx_call_handle(word));
  }
  return frame;
}

CTXSAN_HOOK struct ctxsan_frame *__ctxsan_enter(const struct ctxsan_function *function,
                                                void *const *return_slot) {
  uint64_t word = __ctxsan_tls.call;
  /* Only a site that calls instrumented code directly has a frame in its slot. */
  if (word && ctx_own_thread && *ctx_call_slot(word) && (*ctx_call_slot(word))->key) {
    struct ctx_frame *frame = ctx_tree_known_child(ctx_own_thread, word, function);
    if (CTX_LIKELY(frame)) {
      CTX_STORE(*ctx_call_slot(word), &frame->shared);
      return &frame->shared;
    }
  }
  return &enter_new(function, return_slot)->shared;
}

/* In recursion, an indirect call's slot may since have served another target. */
CTX_INLINE void lend_result(uint64_t saved, uintptr_t first, uintptr_t second) {
  if (!ctx_is_call_out(saved)) {
    if (!(ctx_call_site(saved)->flags & CTXSAN_SITE_INDIRECT))
      return;
    ctx_set_call_out(ctx_call_handle(saved), true);
  }
  ctx_lend((const void *)first);
  ctx_lend((const void *)second);
  ctx_leave_instrumented_code();
}

CTXSAN_HOOK void __ctxsan_leave(uint64_t saved, uintptr_t first, uintptr_t second) {
  __ctxsan_tls.call =
      saved & ~(uint64_t)(saved & CTX_CALL_WAS_NOTIFY ? CTX_CALL_WAS_NOTIFY : CTXSAN_CALL_NOTIFY);
  if (ctx_watch.history)
    lend_result(saved, first, second);
  if (ctx_watch.timing)
    ctx_timer_resume(ctx_call_handle(saved));
}

void __ctxsan_called(uint32_t handle) {
  if (CTX_WANTS(on_call))
    CTX_DELIVER(on_call, handle);
}

void __ctxsan_returning(uint32_t handle) {
  if (CTX_WANTS(on_return))
    CTX_DELIVER(on_return, handle);
}
