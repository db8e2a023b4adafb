/* ordering.h: the order that libc++ and libstdc++ make with the atomics of their compiled code, and
 * libc++'s uses of locks. To the other analyses, these calls are like any with no model. */
#ifndef CTX_LIBSTDCXX_ORDERING_H
#define CTX_LIBSTDCXX_ORDERING_H

#include "core/calls/call.h"

const struct ctx_model *ctx_ordering_model(const char *symbol);

#endif
