#include "core/module.h"

#include "core/accesses/shadow.h"
#include "core/clients/sync_events.h"
#include "core/contexts/tree.h"
#include "core/control/control.h"
#include "core/lifecycle.h"
#include "core/lock.h"
#include "core/objects/objects.h"
#include "core/objects/owners.h"
#include "core/objects/thread_locals.h"
#include "core/options/options.h"
#include "core/output/output.h"
#include "core/thread.h"
#include "core/watch.h"
#include "interceptors/allocators.h"
#include "interceptors/interpose.h"
#include "platform/message.h"
#include "platform/modules.h"
#include "platform/room.h"
#include "platform/unwind.h"
#include "support/sort.h"

#include <errno.h>
#include <string.h>

bool ctx_running;
struct ctx_module *ctx_modules;
uint64_t ctx_module_changes;

static struct ctx_pool pool;
static bool has_executable;

const struct ctx_module *ctx_module_at(uintptr_t address) {
  for (const struct ctx_module *module = CTX_LOAD(ctx_modules); module; module = module->next)
    if (address - module->begin < module->end - module->begin && CTX_LOAD(module->state))
      return module;
  return NULL;
}

static int by_address(const void *a, const void *b, void *context) {
  (void)context;
  const struct ctxsan_global *x = a, *y = b;
  return CTX_ORDER((uintptr_t)x->address + x->size, (uintptr_t)y->address + y->size);
}

static void sort_globals(struct ctx_module *module) {
  ctx_lock();
  if (!module->is_sorted && module->sorted_capacity < module->global_count) {
    module->sorted = ctx_pool_take(&pool, module->global_count * sizeof *module->sorted);
    module->sorted_capacity = module->sorted ? module->global_count : 0;
  }
  if (!module->is_sorted && module->sorted) {
    memcpy(module->sorted, module->globals, module->global_count * sizeof *module->sorted);
    ctx_sort(module->sorted, module->global_count, sizeof *module->sorted, by_address, NULL);
    CTX_STORE(module->is_sorted, true);
  }
  ctx_unlock();
}

/* The index of the first record that ends after an address; a function's record has no size. */
static size_t first_after(struct ctx_module *module, uintptr_t address) {
  if (CTX_UNLIKELY(!CTX_LOAD(module->is_sorted)) && module->global_count)
    sort_globals(module);
  size_t low = 0, high = module->global_count;
  if (!module->is_sorted)
    return high;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)module->sorted[middle].address + module->sorted[middle].size <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool ctx_global_next(uintptr_t address, struct ctx_object *found) {
  struct ctx_module *module = (struct ctx_module *)ctx_module_at(address);
  if (!module)
    return false;
  for (size_t i = first_after(module, address); i < module->global_count; i++)
    if (module->sorted[i].size) {
      uintptr_t begin = (uintptr_t)module->sorted[i].address;
      *found = (struct ctx_object){begin, begin + module->sorted[i].size, CTXSAN_OBJECT_STATIC, 0};
      return true;
    }
  return false;
}

const char *ctx_module_function_name(const void *function) {
  for (struct ctx_module *module = ctx_modules; module; module = module->next) {
    size_t i = module->state ? first_after(module, (uintptr_t)function - 1) : module->global_count;
    if (i < module->global_count && module->sorted[i].address == function)
      return module->sorted[i].name;
  }
  return NULL;
}

static void start(void) {
  ctx_options_init();
  if (!ctx_shadow_init())
    ctx_chunks = ctx_shadow_table(CTX_CHUNK_COUNT * sizeof *ctx_chunks);
  ctx_analyses_init();
  ctx_options_help();
  ctx_enlarge_main_stack();
  ctx_allocators_init();
  ctx_watch_init();
  ctx_thread();
  ctx_output_init();
  CTX_STORE(ctx_running, true);
}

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

static void add(const struct ctxsan_registration *unit) {
  struct ctx_segment segment = {0};
  ctx_segment_at((uintptr_t)unit->module, &segment);
  ctx_lock();
  struct ctx_module *module = record_of(NULL);
  if (!module) {
    module = ctx_pool_require(&pool, sizeof *module);
    module->next = ctx_modules;
    CTX_STORE(ctx_modules, module);
  }
  module->begin = segment.module_begin;
  module->end = segment.module_end;
  module->globals = unit->globals;
  module->global_count = unit->globals_end - unit->globals;
  module->is_sorted = false;
  uintptr_t first_page = ctx_round_down(module->begin, CTX_SMALLEST_PAGE);
  ctx_mapping_end(first_page, module->end - first_page); /* Whatever was here before. */
  CTX_STORE(module->state, unit->module);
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
    start();
  /* The libraries that a program is linked with come before it, and those it opens come after. */
  bool is_own = is_executable(unit->module), is_starting = is_own || !has_executable;
  has_executable |= is_own;
  if (!record_of(unit->module))
    add(unit);
  ctx_lock();
  ctx_watch_admit(unit, is_starting);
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
