/* registration.c: what happens when an instrumented module comes or goes. */
#include "core/base/lock.h"
#include "core/base/process.h"
#include "core/base/watch.h"
#include "core/clients/sync_events.h"
#include "core/contexts/tree.h"
#include "core/modules/module.h"
#include "core/objects/named.h"
#include "core/objects/objects.h"
#include "core/objects/thread_locals.h"
#include "core/owners/owners.h"
#include "core/shadow/shadow.h"
#include "interceptors/interpose.h"
#include "lifecycle/control/control.h"
#include "lifecycle/options/choice.h"
#include "lifecycle/start.h"
#include "platform/message.h"
#include "platform/modules.h"
#include "platform/unwind.h"

#include <errno.h>
#include <string.h>

static struct ctx_pool pool;
static bool has_executable;

static struct ctx_module *record_of(const struct ctxsan_module *state) {
  struct ctx_module *module = ctx_modules;
  while (module && module->state != state)
    module = module->next;
  return module;
}

static bool is_executable(const struct ctxsan_module *state) {
  struct ctx_image image;
  return ctx_image_at((uintptr_t)state, &image) && !*image.path;
}

static void find_globals(struct ctx_module *module, const struct ctxsan_global *known) {
  struct ctx_segment segment = {0};
  ctx_segment_at((uintptr_t)known, &segment);
  size_t below = segment.end ? ((uintptr_t)known - segment.begin) / sizeof *known : 0;
  size_t above = segment.end ? (segment.end - (uintptr_t)known) / sizeof *known : 0;
  const struct ctxsan_global *first = known, *end = known;
  for (; below && first[-1].mark.magic == CTXSAN_MARK_MAGIC; below--)
    first--;
  for (; above && end->mark.magic == CTXSAN_MARK_MAGIC; above--)
    end++;
  module->globals = first;
  module->global_count = end - first;
  module->has_padded_functions = false;
  for (; first < end; first++)
    module->has_padded_functions |= first->mark.symbol_hash != 0;
}

static void add(const struct ctxsan_registration *unit) {
  struct ctx_segment segment = {0};
  ctx_segment_at((uintptr_t)unit->module, &segment);
  uintptr_t first_page = ctx_round_down(segment.module_begin, CTX_SMALLEST_PAGE);
  ctx_mapping_end(first_page, segment.module_end - first_page); /* Whatever was here before. */
  ctx_lock();
  struct ctx_module *module = record_of(NULL);
  if (!module) {
    module = ctx_pool_require(&pool, sizeof *module);
    module->next = ctx_modules;
    CTX_STORE(ctx_modules, module);
  }
  module->begin = segment.module_begin;
  module->end = segment.module_end;
  find_globals(module, unit->global);
  module->is_sorted = false;
  module->has_foreign_code = module->has_lent_named = module->has_lent_external = false;
  ctx_occupy(module->begin, module->end);
  CTX_STORE(module->state, unit->module);
  CTX_STORE(ctx_named_is_pending, true);
  if (ctx_watch.owners)
    ctx_owners_add_module(module);
  ctx_watch_apply(module->state);
  ctx_unlock();
  ctx_interpose_modules();
  ctx_sync_loader_acquire(0);
}

void __ctxsan_register(const struct ctxsan_registration *unit) {
  if (unit->abi_version != CTXSAN_ABI_VERSION)
    ctx_die("%s was compiled for CtxSan's ABI version %u, but this runtime has version %u; "
            "rebuild it",
            unit->source, unit->abi_version, CTXSAN_ABI_VERSION);
  if (!ctx_running && ctx_interpose_hand_over(unit))
    return;
  /* Most units repeat the last one, and a large program has thousands. */
  static struct ctxsan_registration last;
  if (last.module == unit->module && unit->module->chunks && last.hooks == unit->hooks &&
      !strcmp(last.analyses, unit->analyses))
    return;
  int saved_errno = errno;
  /* A client's library may have been built with the flag. Its hooks then stay off. */
  static bool has_begun;
  if (has_begun && !ctx_running)
    return;
  has_begun = true;
  if (!ctx_running)
    ctx_start();
  /* The libraries that a program is linked with come before it, and those it opens come after. */
  bool is_own = is_executable(unit->module), is_starting = is_own || !has_executable;
  has_executable |= is_own;
  if (!record_of(unit->module))
    add(unit);
  ctx_lock();
  ctx_choose_analyses(unit, is_starting);
  last = *unit;
  ctx_unlock();
  if (is_own)
    ctx_thread_locals_find();
  ctx_control_init();
  errno = saved_errno;
}

void __ctxsan_unregister(struct ctxsan_module *state) {
  struct ctx_module *module = record_of(state);
  if (!module || is_executable(state))
    return;
  ctx_lock();
  CTX_STORE(module->state, NULL);
  ctx_tree_detach(module->begin, module->end);
  CTX_ADD(ctx_module_changes, 1);
  ctx_unlock();
  ctx_unwind_flush();
}
