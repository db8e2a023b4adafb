/* thread_locals.c: the variables of the modules that a program starts with lie at the same distance
 * from the runtime's own in every thread. So they are located once, and a new thread need not call
 * the loader, which may lock and allocate. */
#include "core/objects/thread_locals.h"

#include "core/losses.h"
#include "core/module.h"
#include "core/objects/owners.h"
#include "core/thread.h"
#include "core/watch.h"

static struct variable {
  struct variable *next;
  uintptr_t distance;
  uint64_t size;
  ctxsan_object object;
} *variables;

static uintptr_t anchor(void) { return (uintptr_t)&ctx_own_thread; }

/* Such a variable's record has no size but a layout, and its address is a function that finds it.
 */
static void add(const struct ctxsan_global *record) {
  static struct ctx_pool pool;
  uint64_t size;
  uintptr_t address = (uintptr_t)((void *(*)(uint64_t *))record->address)(&size);
  /* A library's constructor may have opened this module, which then has its copies on the heap. */
  if (ctx_identity_of(ctxsan_object_at(address).object)->kind == CTXSAN_OBJECT_HEAP)
    return;
  struct variable *variable = ctx_pool_take(&pool, sizeof *variable);
  if (!variable) {
    CTX_LOSE(objects);
    return;
  }
  *variable = (struct variable){variables, address - anchor(), size, ctx_identify_global(record)};
  CTX_STORE(variables, variable);
}

void ctx_thread_locals_find(void) {
  static bool is_done;
  if (is_done || !ctx_watch.owners)
    return;
  is_done = true;
  for (const struct ctx_module *module = ctx_modules; module; module = module->next)
    for (size_t i = 0; module->state && i < module->global_count; i++)
      if (!module->globals[i].size && module->globals[i].layout)
        add(&module->globals[i]);
  ctx_thread_locals_begin();
}

void ctx_thread_locals_begin(void) {
  for (const struct variable *variable = CTX_LOAD(variables); variable; variable = variable->next)
    ctx_owners_add_static(anchor() + variable->distance, variable->size, variable->object);
}
