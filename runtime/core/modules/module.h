/* module.h: the instrumented executable and shared libraries. */
#ifndef CTX_CORE_MODULES_MODULE_H
#define CTX_CORE_MODULES_MODULE_H

#include "core/base/common.h"

/* A record outlives its module and is used again, so the list can be read with no lock. */
struct ctx_module {
  struct ctxsan_module *state; /* Null once it is unloaded. */
  uintptr_t begin, end;
  const struct ctxsan_global *globals;
  size_t global_count;
  struct ctxsan_global *sorted; /* Made by globals.c when first needed. */
  size_t sorted_capacity;
  bool is_sorted;
  bool has_padded_functions; /* Their marks are among the globals. */
  /* For calls/named.c: uninstrumented code was linked in; and what it has lent so far. */
  bool has_foreign_code, has_lent_named, has_lent_external;
  struct ctx_module *next;
};

extern struct ctx_module *ctx_modules;
/* Goes up when code may have gone from an address. */
extern uint64_t ctx_module_changes;

const struct ctx_module *ctx_module_at(uintptr_t address);

#endif
