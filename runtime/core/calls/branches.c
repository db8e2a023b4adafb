/* branches.c: the hooks of branches and software prefetches, which only clients want. */
#include "core/base/watch.h"
#include "core/clients/clients.h"
#include "core/modules/marks.h"
#include "core/modules/module.h"
#include "core/owners/owners.h"

CTX_INLINE void deliver(uint32_t base, uint32_t site, uint32_t function,
                        struct ctxsan_branch branch) {
  branch.context = base + site;
  branch.id = function + site;
  if (CTX_WANTS(on_branch))
    CTX_DELIVER(on_branch, &branch);
}

CTX_NOINLINE static void deliver_conditional(uint32_t base, uint32_t site, uint32_t function,
                                             uint64_t is_taken) {
  deliver(base, site, function,
          (struct ctxsan_branch){.kind = CTXSAN_BRANCH_CONDITIONAL, .outcome = is_taken});
}

void __ctxsan_branch(uint32_t base, uint32_t site, uint32_t function, uint64_t is_taken) {
  if (!ctxsan_enqueue(CTXSAN_STEP_BRANCH, base + site, is_taken, 0))
    deliver_conditional(base, site, function, is_taken);
}

void __ctxsan_jumped(uint32_t base, uint32_t site, uint32_t function, uint64_t destination) {
  if (ctxsan_enqueue(CTXSAN_STEP_JUMP, base + site, (uint32_t)destination, 0))
    return;
  deliver(base, site, function,
          (struct ctxsan_branch){.kind = CTXSAN_BRANCH_JUMP,
                                 .outcome = destination,
                                 .destination = base + destination});
}

void __ctxsan_indirect_call(uint32_t base, uint32_t site, uint32_t function, uint64_t target) {
  if (!CTX_WANTS(on_branch))
    return;
  /* A call through a wild pointer is to fault in the program, not here. */
  const struct ctxsan_mark *mark = ctx_module_at(target) ? ctx_mark_of((const void *)target) : NULL;
  deliver(base, site, function,
          (struct ctxsan_branch){
              .kind = mark ? CTXSAN_BRANCH_CALL : CTXSAN_BRANCH_CALL_OUT,
              .outcome = mark ? ctx_read(&mark->symbol_hash, sizeof mark->symbol_hash) : target});
}

void __ctxsan_prefetch(uintptr_t address, uint32_t handle) {
  if (!CTX_WANTS(on_prefetch))
    return;
  struct ctxsan_access access = {.address = address, .size = 1, .context = handle};
  ctxsan_object object = ctx_watch.objects ? ctx_object_of(address, 1) : 0;
  CTX_DELIVER_WITH(on_prefetch, &access, object);
}
