/* globals.h: finds, by address, the variables and functions that the modules' units list. */
#ifndef CTX_CORE_MODULES_GLOBALS_H
#define CTX_CORE_MODULES_GLOBALS_H

#include "core/base/object.h"

/* In the module at this address, the first global variable that ends after it. */
bool ctx_global_next(uintptr_t address, struct ctx_object *found);

void ctx_global_set_lent(uintptr_t address);

/* Whether this is an excluded function that names only its own unit's variables. */
bool ctx_is_confined(const void *function);

/* The symbol of a function whose address instrumented code has taken, or null. */
const char *ctx_module_function_name(const void *function);

/* The mark of an instrumented function that has padding before it, or null. */
const struct ctxsan_mark *ctx_listed_mark(const void *function);

#endif
