#include "core/objects/named.h"

#include "common/support/starts.h"
#include "core/modules/globals.h"
#include "core/modules/marks.h"
#include "core/modules/module.h"
#include "core/modules/stubs.h"
#include "core/objects/escape.h"
#include "core/objects/thread_locals.h"
#include "platform/modules.h"
#include "platform/unwind.h"

bool ctx_named_is_pending;

void ctx_named_by(const void *function) {
  struct ctx_module *module = (struct ctx_module *)ctx_module_at((uintptr_t)function);
  if (!module || module->has_foreign_code || ctx_is_instrumented(function) ||
      ctx_returns_to_runtime((uintptr_t)function + 1) || ctx_is_confined(function))
    return;
  module->has_foreign_code = true;
  CTX_STORE(ctx_named_is_pending, true);
}

static void lend_flagged(const struct ctx_module *module, unsigned flag) {
  for (size_t i = 0; i < module->global_count; i++)
    if (module->globals[i].flags & flag && module->globals[i].size)
      ctx_lend(module->globals[i].address);
  ctx_thread_locals_lend(module, flag);
}

/* Another module can be linked against these, or ask dlsym for them. */
static void lend_exported(const struct ctx_module *module) {
  struct ctx_image image;
  if (!ctx_image_at((uintptr_t)module->state, &image))
    return;
  struct ctx_dynamic dynamic = ctx_image_dynamic(&image);
  for (size_t i = ctx_dynamic_symbol_count(&dynamic); i--;) {
    const Elf64_Sym *symbol = &dynamic.symbols[i];
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    if (symbol->st_shndx == SHN_UNDEF || !symbol->st_size ||
        ctx_starts_with(dynamic.strings + symbol->st_name, "__ctxsan_"))
      continue;
    if (type == STT_TLS)
      ctx_thread_locals_lend(module, CTXSAN_GLOBAL_EXTERNAL);
    else if (type != STT_FUNC)
      ctx_lend((const void *)(image.bias + symbol->st_value));
  }
}

/* A library that is given such a function's address can call it, unseen. */
static void note_addresses_taken(const struct ctx_module *module) {
  for (size_t i = 0; i < module->global_count; i++) {
    const struct ctxsan_global *global = &module->globals[i];
    if (!global->size && !global->layout && global->address)
      ctx_named_by(ctx_follow_stub(global->address, global->name).function);
  }
}

/* Threads that come here at once all do the work, so none goes on before it is done. */
void ctx_lend_named(void) {
  for (struct ctx_module *module = CTX_LOAD(ctx_modules); module; module = module->next)
    if (CTX_LOAD(module->state) && !module->has_lent_named) {
      lend_flagged(module, CTXSAN_GLOBAL_NAMED);
      lend_exported(module);
      note_addresses_taken(module);
      module->has_lent_named = true;
    }
  for (struct ctx_module *module = CTX_LOAD(ctx_modules); module; module = module->next)
    if (CTX_LOAD(module->state) && module->has_foreign_code && !module->has_lent_external) {
      lend_flagged(module, CTXSAN_GLOBAL_EXTERNAL);
      module->has_lent_external = true;
    }
  __atomic_store_n(&ctx_named_is_pending, false, __ATOMIC_SEQ_CST);
  for (const struct ctx_module *module = CTX_LOAD(ctx_modules); module; module = module->next)
    if (CTX_LOAD(module->state) &&
        (!module->has_lent_named || module->has_foreign_code > module->has_lent_external))
      return ctx_lend_named();
}
