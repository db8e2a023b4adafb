/* exceptions.h: an exception_ptr shares an exception between threads, by a count of references that
 * the C++ library keeps unseen. Whoever drops the last one runs the program's destructor. */
#ifndef CTX_LIBSTDCXX_EXCEPTIONS_H
#define CTX_LIBSTDCXX_EXCEPTIONS_H

#include "core/calls/call.h"

/* A word of the library's header stands for the count, so that no field of the program's does. */
static inline uintptr_t ctx_exception_count(uintptr_t exception) {
  return exception - sizeof(long);
}

const struct ctx_model *ctx_exception_model(const char *symbol);

#endif
