#include "core/modules/module.h"

struct ctx_module *ctx_modules;
uint64_t ctx_module_changes;

const struct ctx_module *ctx_module_at(uintptr_t address) {
  for (const struct ctx_module *module = CTX_LOAD(ctx_modules); module; module = module->next)
    if (address - module->begin < module->end - module->begin && CTX_LOAD(module->state))
      return module;
  return NULL;
}
