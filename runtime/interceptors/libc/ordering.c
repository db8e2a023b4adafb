/* ordering.c: functions that order threads, and that only the program's own calls need show. */
#include "core/clients/sync_events.h"
#include "interceptors/libc/effect.h"

static void tell(enum ctxsan_sync_operation operation, const struct ctx_effect *effect,
                 const struct ctx_call *call) {
  if (effect->size == CTXSAN_SYNC_CHANNEL)
    ctx_sync_channel(operation, (int)ctx_operand(call, effect->extra, 0), call->handle);
  else
    ctx_sync_deliver((struct ctxsan_sync){.operation = operation,
                                          .kind = effect->size,
                                          .object = ctx_operand(call, effect->at, 0),
                                          .context = call->handle});
}

void ctx_libc_release(const struct ctx_effect *effect, struct ctx_call *call) {
  ctx_synchronize();
  if (CTX_WANTS(on_sync))
    tell(CTXSAN_SYNC_RELEASE, effect, call);
}

bool ctx_libc_acquire(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  (void)call;
  return CTX_WANTS(on_sync);
}

void ctx_libc_acquire_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (CTX_WANTS(on_sync) && ctx_libc_took_place(effect, call))
    tell(CTXSAN_SYNC_ACQUIRE, effect, call);
}

void ctx_libc_tell(const struct ctx_effect *effect, struct ctx_call *call) {
  if (CTX_WANTS(on_sync))
    ctx_sync_deliver((struct ctxsan_sync){.operation = effect->size,
                                          .object = ctx_operand(call, effect->at, 0),
                                          .context = call->handle});
}

void ctx_libc_install(const struct ctx_effect *effect, struct ctx_call *call) {
  if (CTX_WANTS(on_sync))
    ctx_sync_install_handler(ctx_pointer(call, effect->at));
}

bool ctx_libc_loader(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  if (!ctx_sync_matters())
    return false;
  ctx_sync_loader_enter(call->handle);
  return true;
}

void ctx_libc_loader_after(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  ctx_sync_loader_leave(call->handle);
}

static uint32_t bits_of(uint64_t order) {
  switch (order) {
  case __ATOMIC_RELAXED:
    return 0;
  case __ATOMIC_CONSUME:
  case __ATOMIC_ACQUIRE:
    return CTXSAN_ATOMIC_ACQUIRES;
  case __ATOMIC_RELEASE:
    return CTXSAN_ATOMIC_RELEASES;
  case __ATOMIC_ACQ_REL:
    return CTXSAN_ATOMIC_ACQUIRES | CTXSAN_ATOMIC_RELEASES;
  default:
    return CTXSAN_ATOMIC_ACQUIRES | CTXSAN_ATOMIC_RELEASES | CTXSAN_ATOMIC_SEQUENTIAL;
  }
}

/* The last argument is the order; a comparison has the one for its success before that. */
static uint64_t order_of(const struct ctx_effect *effect, const struct ctx_call *call,
                         bool succeeds) {
  bool is_earlier = effect->flags & CTX_ATOMIC_COMPARES && succeeds && call->arg_count > 1;
  return call->args[call->arg_count - 1 - is_earlier];
}

/* No lock makes the event and the operation one step, so a store is told early, as an update that
 * succeeds: the value that it replaces may yet be loaded. */
bool ctx_libc_atomic(const struct ctx_effect *effect, struct ctx_call *call) {
  ctx_synchronize();
  if (CTX_WANTS(on_sync) && effect->flags & CTX_ATOMIC_STORES)
    ctx_sync_atomic_store(ctx_operand(call, effect->at, 0), 1, call->handle,
                          CTXSAN_ATOMIC_LOADED | CTXSAN_ATOMIC_STORED |
                              bits_of(order_of(effect, call, true)));
  return CTX_WANTS(on_sync) && effect->flags & CTX_ATOMIC_LOADS;
}

void ctx_libc_atomic_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (effect->flags & CTX_ATOMIC_LOADS)
    ctx_sync_atomic_load(ctx_operand(call, effect->at, 0), 1, call->handle,
                         CTXSAN_ATOMIC_LOADED | bits_of(order_of(effect, call, call->result & 1)));
}
