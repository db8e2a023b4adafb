/* callee.c: the hooks around a call that may leave instrumented code. */
#include "core/calls/callee.h"

#include "common/support/map.h"
#include "common/support/pages.h"
#include "common/support/starts.h"
#include "core/base/lock.h"
#include "core/base/watch.h"
#include "core/calls/call.h"
#include "core/contexts/thread.h"
#include "core/contexts/timer.h"
#include "core/contexts/tree.h"
#include "core/modules/globals.h"
#include "core/modules/module.h"
#include "core/modules/stubs.h"
#include "core/objects/escape.h"
#include "core/objects/named.h"
#include "platform/clock.h"

#include <string.h>

/* The first word of a call's state holds its model, if that has more to do, and these. */
enum { IS_TIMED = 1, TICKET_SHIFT = 48 };
/* In a callee's mask: an allocator that is uninstrumented code, and that no interceptor sees. */
#define HIDES_ALLOCATIONS (1u << 31)

struct ctx_target *ctx_targets;

static struct ctx_library *libraries;

void ctx_add_library(struct ctx_library *library) {
  library->next = libraries;
  libraries = library;
}

static bool before_unknown(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  return false;
}

static const struct ctx_model unknown = {.before = before_unknown, .is_unknown = true},
                              harmless = {0};

CTX_NOINLINE CTXSAN_HOOK static const struct ctx_model *resolve(struct ctxsan_callee *callee) {
  const char *symbol = callee->symbol ? callee->symbol : "";
  struct ctx_destination found = ctx_follow_stub(ctx_code_of(callee), symbol);
  bool is_instrumented = ctx_is_instrumented(found.function);
  const struct ctx_model *model = NULL;
  for (const struct ctx_library *library = libraries; library && !model; library = library->next)
    if (!is_instrumented || library->covers_instrumented)
      model = library->find(symbol, found.function);
  if (!model)
    model = is_instrumented ? &harmless : &unknown;
  if (model->is_unknown)
    ctx_named_by(found.function);
  bool is_timed = !is_instrumented && !ctx_starts_with(symbol, "ctxsan_");
  uint32_t timing = is_timed ? CTXSAN_MODE_TIMING | CTXSAN_MODE_TIMING_GAPS : 0;
  if (found.is_a_guess) {
    callee->mask |= timing;
    return model;
  }
  CTX_STORE(callee->model, model);
  uint32_t always = CTXSAN_MODE_ALWAYS | (is_instrumented ? 0 : HIDES_ALLOCATIONS);
  callee->mask = timing | (model->before ? CTXSAN_MODE_WATCHING | (model->always ? always : 0) : 0);
  return model;
}

static struct ctx_target *find_target(const void *address) {
  static struct ctx_table known;
  static struct ctx_pool pool;
  uint64_t key = ctx_hash(ctx_hash(0, (uintptr_t)address), CTX_LOAD(ctx_module_changes)) | 1;
  struct ctx_target *target = (struct ctx_target *)ctx_table_get(&known, key);
  if (CTX_LIKELY(target && target->callee.address == address))
    return target;
  ctx_lock();
  target = ctx_pool_require(&pool, sizeof *target);
  const char *symbol = ctx_module_function_name(address);
  target->callee.address = address;
  if (symbol) /* Its module may be unloaded. */
    target->callee.symbol = strcpy(ctx_pool_require(&pool, strlen(symbol) + 1), symbol);
  target->number = ctx_targets ? ctx_targets->number + 1 : 1;
  target->next = ctx_targets;
  resolve(&target->callee);
  target->callee.mask &= ~CTXSAN_MODE_TIMING_GAPS; /* An indirect call has no hook there. */
  CTX_STORE(ctx_targets, target);
  ctx_table_set(&known, key, (uintptr_t)target);
  ctx_unlock();
  return target;
}

CTX_INLINE struct ctx_call unpack(const struct ctxsan_call *record, uint64_t shape,
                                  uint32_t handle) {
  return (struct ctx_call){.args = record->args,
                           .arg_count = shape & ctx_low_bits(CTXSAN_SHAPE_COUNT_BITS),
                           .pointers = shape >> CTXSAN_SHAPE_COUNT_BITS,
                           .handle = handle};
}

CTX_NOINLINE CTXSAN_HOOK static uint32_t run_model(struct ctxsan_callee *callee,
                                                   const void *address, struct ctxsan_call *record,
                                                   uint64_t shape, uint32_t handle) {
  if (!callee && (!(ctx_watch.accesses || ctx_watch.timing) || ctx_is_instrumented(address)))
    return false;
  struct ctx_call call = unpack(record, shape, handle);
  /* The caller is about to say that this call is in progress, and a client may ask before that. */
  const struct ctx_frame *frame =
      CTX_UNLIKELY(ctx_watch.has_listeners) ? ctx_frame_of(handle) : NULL;
  if (frame)
    __ctxsan_tls.call = ctx_call_word(frame, handle - frame->shared.base);
  if (!callee) {
    struct ctx_target *target = find_target(address);
    callee = &target->callee;
    call.target = target->number;
  }
  const struct ctx_model *model = CTX_LOAD(callee->model);
  if (CTX_UNLIKELY(!model))
    model = resolve(callee);
  call.hides_allocations = callee->mask & HIDES_ALLOCATIONS;
  if (!model->is_unknown && ctx_watch.history)
    ctx_set_call_out(handle, call.hides_allocations);
  bool has_after =
      model->before && (ctx_watch.accesses || model->always) && model->before(model, &call);
  record->state[0] = has_after ? (uintptr_t)model | (uint64_t)call.ticket << TICKET_SHIFT : 0;
  record->state[1] = call.note;
  if (callee->mask & ctx_watch.timing &&
      ctx_timer_calling(callee, handle, call.target, model->is_watched_heap))
    record->state[0] |= IS_TIMED;
  return record->state[0] != 0;
}

/* A call to a bad address faults here and not there, but with the same signal. */
CTXSAN_HOOK uint32_t __ctxsan_before_call(struct ctxsan_callee *callee, const void *target,
                                          struct ctxsan_call *record, uint64_t shape,
                                          uint32_t handle) {
  bool is_mark_on_page = (uintptr_t)target % CTX_SMALLEST_PAGE >= CTXSAN_MARK_OFFSET;
  if (!callee && is_mark_on_page && ctx_mark_before(target))
    return false;
  return run_model(callee, target, record, shape, handle);
}

CTXSAN_HOOK void __ctxsan_after_call(struct ctxsan_call *record, uint64_t shape, uint32_t handle,
                                     uint64_t result) {
  if (record->state[0] & IS_TIMED)
    ctx_timer_returned(handle, ctx_timer.timing ? ctx_ticks() : 0);
  const struct ctx_model *model =
      (const void *)(record->state[0] & ctx_low_bits(TICKET_SHIFT) & ~(uint64_t)IS_TIMED);
  if (!model)
    return;
  struct ctx_call call = unpack(record, shape, handle);
  call.result = result;
  call.ticket = record->state[0] >> TICKET_SHIFT;
  call.note = record->state[1];
  if (ctx_watch.accesses || model->always)
    model->after(model, &call);
}
