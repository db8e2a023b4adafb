#include "core/objects/lifetimes.h"

#include "core/clients/clients.h"
#include "core/clients/shadow.h"
#include "core/contexts/tree.h"
#include "core/owners/owners.h"
#include "core/shadow/shadow.h"

/* An interceptor and a model may both report one allocation. */
static _Thread_local struct ctxsan_allocation last_begun;

static bool is_repeat(struct ctxsan_allocation allocation) {
  if (allocation.kind != CTXSAN_OBJECT_HEAP && allocation.kind != CTXSAN_OBJECT_MAPPING)
    return false;
  bool repeats = last_begun.address == allocation.address &&
                 last_begun.context == allocation.context && last_begun.size == allocation.size;
  last_begun = repeats ? (struct ctxsan_allocation){0} : allocation;
  return repeats;
}

struct ctxsan_allocation ctx_allocation(enum ctxsan_object_kind kind, uintptr_t begin,
                                        uint64_t size) {
  return (struct ctxsan_allocation){begin, size, ctx_call_handle(__ctxsan_tls.call), kind};
}

void ctx_lifetime_begin(struct ctxsan_allocation allocation, const char *name) {
  if (ctx_watch.owners)
    ctx_owners_begin(allocation, name);
  if (ctx_watch.now)
    ctx_client_shadow_forget(allocation.address, allocation.size);
  if (CTX_WANTS(on_allocate) && !is_repeat(allocation))
    CTX_DELIVER(on_allocate, &allocation);
}

void ctx_lifetime_end(struct ctxsan_allocation allocation) {
  last_begun.address = 0;
  if (CTX_WANTS(on_free)) {
    ctxsan_object object = ctx_watch.objects ? ctxsan_object_at(allocation.address).object : 0;
    CTX_DELIVER_WITH(on_free, &allocation, object);
  }
  if (ctx_watch.owners)
    ctx_owners_end(allocation);
  /* A custom object's memory stays in use, as its pool's. */
  if (ctx_watch.now &&
      (allocation.size >= CTX_WORTH_RELEASING || allocation.kind != CTXSAN_OBJECT_HEAP))
    ctx_client_shadow_forget(allocation.address, allocation.size);
}

void ctx_unseen_variables(uintptr_t begin, uint64_t size) {
  if (ctx_watch.history)
    ctx_shadow_forget(begin, size);
  if (ctx_watch.lifetimes && ctx_watch.now && size)
    ctx_lifetime_begin((struct ctxsan_allocation){begin, size, 0, CTXSAN_OBJECT_STACK}, NULL);
}
