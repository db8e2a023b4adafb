#include "core/modules/globals.h"

#include "common/support/sort.h"
#include "core/base/lock.h"
#include "core/base/pool.h"
#include "core/modules/module.h"

#include <string.h>

bool ctx_has_missed_loans;

static struct ctx_pool pool;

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

static struct ctxsan_global *variable_after(uintptr_t address) {
  struct ctx_module *module = (struct ctx_module *)ctx_module_at(address);
  if (!module)
    return NULL;
  for (size_t i = first_after(module, address); i < module->global_count; i++)
    if (module->sorted[i].size) {
      /* Each unit has a record of a common or weak variable, and the largest comes last. */
      while (i + 1 < module->global_count &&
             module->sorted[i + 1].address == module->sorted[i].address)
        i++;
      return &module->sorted[i];
    }
  return NULL;
}

bool ctx_global_next(uintptr_t address, struct ctx_object *found) {
  const struct ctxsan_global *global = variable_after(address);
  if (!global)
    return false;
  uintptr_t begin = (uintptr_t)global->address;
  unsigned flags = global->flags & CTXSAN_GLOBAL_POINTS ? CTX_OBJECT_UNSCANNED : 0;
  if (global->flags & CTXSAN_GLOBAL_LENT || ctx_has_missed_loans)
    flags |= CTX_OBJECT_LENT;
  *found = (struct ctx_object){begin, begin + global->size, CTXSAN_OBJECT_STATIC, flags, 0};
  return true;
}

void ctx_global_set_lent(uintptr_t address) {
  struct ctxsan_global *global = variable_after(address);
  if (global)
    global->flags |= CTXSAN_GLOBAL_LENT;
}

bool ctx_is_confined(const void *function) {
  struct ctx_module *module = (struct ctx_module *)ctx_module_at((uintptr_t)function);
  for (size_t i = module ? first_after(module, (uintptr_t)function - 1) : 0;
       module && i < module->global_count && module->sorted[i].address == function; i++)
    if (module->sorted[i].flags & CTXSAN_GLOBAL_CONFINED)
      return true;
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

const struct ctxsan_mark *ctx_listed_mark(const void *function) {
  struct ctx_module *module = (struct ctx_module *)ctx_module_at((uintptr_t)function);
  if (!module || !module->has_padded_functions)
    return NULL;
  for (size_t i = first_after(module, (uintptr_t)function - 1);
       i < module->global_count && module->sorted[i].address == function; i++)
    if (module->sorted[i].mark.symbol_hash)
      return &module->sorted[i].mark;
  return NULL;
}
