/* thread_locals.c: the variables of the modules that a program starts with lie at the same distance
 * from the runtime's own in every thread. So they are located once, and a new thread need not call
 * the loader, which may lock and allocate. */
#include "core/objects/thread_locals.h"

#include "core/base/losses.h"
#include "core/base/watch.h"
#include "core/contexts/thread.h"
#include "core/modules/module.h"
#include "core/objects/escape.h"
#include "core/objects/objects.h"
#include "core/owners/owners.h"
#include "core/shadow/lent.h"

static struct variable {
  struct variable *next;
  const struct ctx_module *module;
  uintptr_t distance; /* From the thread's call word. */
  uint64_t size;
  unsigned flags; /* Those of its record. */
  ctxsan_object object;
} *variables;

static uintptr_t own_copy(const struct variable *variable) {
  return (uintptr_t)&__ctxsan_tls.call + variable->distance;
}

/* Such a variable's record has no size but a layout, and its address is a function that finds it.
 */
static void add(const struct ctx_module *module, const struct ctxsan_global *record) {
  static struct ctx_pool pool;
  uint64_t size;
  uintptr_t address = (uintptr_t)((void *(*)(uint64_t *))record->address)(&size);
  /* A library's constructor may have opened this module, which then has its copies on the heap. */
  struct ctx_object block;
  if (ctx_object_find(address, &block) && block.kind == CTXSAN_OBJECT_HEAP)
    return;
  struct variable *variable = ctx_pool_take(&pool, sizeof *variable);
  if (!variable) {
    CTX_LOSE(objects);
    return;
  }
  *variable = (struct variable){
      variables, module,        address - (uintptr_t)&__ctxsan_tls.call,
      size,      record->flags, ctx_watch.owners ? ctx_identify_global(record) : 0};
  if (module->has_lent_named) /* Its constructors have called out, and may have handed it over. */
    variable->flags |= CTXSAN_GLOBAL_LENT;
  CTX_STORE(variables, variable);
}

void ctx_thread_locals_find(void) {
  static bool is_done;
  if (is_done)
    return;
  is_done = true;
  for (const struct ctx_module *module = ctx_modules; module; module = module->next)
    for (size_t i = 0; module->state && i < module->global_count; i++)
      if (!module->globals[i].size && module->globals[i].layout)
        add(module, &module->globals[i]);
  ctx_thread_locals_begin();
}

void ctx_thread_locals_begin(void) {
  for (const struct variable *variable = CTX_LOAD(variables); variable; variable = variable->next) {
    uintptr_t begin = own_copy(variable), end = begin + variable->size;
    if (variable->object)
      ctx_owners_add_static(begin, variable->size, variable->object);
    if (!ctx_watch.history)
      continue;
    for (uintptr_t at = begin; at < end; at = (at | (CTX_CHUNK - 1)) + 1)
      ctx_chunk_for(at);
    ctx_lent_begin(begin, variable->size, false, CTX_AMONG_ANYTHING);
    if (variable->flags & CTXSAN_GLOBAL_LENT)
      ctx_lend((const void *)begin);
  }
}

bool ctx_thread_local_find(uintptr_t address, struct ctx_object *found) {
  struct ctx_chunk *chunk = CTX_LOAD(variables) ? ctx_chunk_at(address) : NULL;
  if (!chunk || !*ctx_loan_at(chunk, address))
    return false;
  for (const struct ctx_thread *thread = CTX_LOAD(ctx_threads); thread; thread = thread->next)
    for (const struct variable *variable = variables; variable; variable = variable->next) {
      uintptr_t begin = (uintptr_t)thread->call_word + variable->distance;
      if (address - begin >= variable->size)
        continue;
      unsigned flags = variable->flags & CTXSAN_GLOBAL_POINTS ? CTX_OBJECT_UNSCANNED : 0;
      *found = (struct ctx_object){begin, begin + variable->size, CTXSAN_OBJECT_STATIC,
                                   flags | CTX_OBJECT_LENT, 0};
      return true;
    }
  return false;
}

void ctx_thread_locals_lend(const struct ctx_module *module, unsigned flag) {
  for (struct variable *variable = CTX_LOAD(variables); variable; variable = variable->next) {
    if (variable->module != module || !(variable->flags & flag) ||
        variable->flags & CTXSAN_GLOBAL_LENT)
      continue;
    variable->flags |= CTXSAN_GLOBAL_LENT;
    for (const struct ctx_thread *thread = CTX_LOAD(ctx_threads); thread; thread = thread->next)
      ctx_lend((const char *)thread->call_word + variable->distance);
  }
}
