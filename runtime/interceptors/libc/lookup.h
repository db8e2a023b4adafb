/* lookup.h: what the models of libc must be told of the process. */
#ifndef CTX_LIBC_LOOKUP_H
#define CTX_LIBC_LOOKUP_H

#include "core/calls/call.h"

#include <stdatomic.h>

/* Whether dlmopen has given instrumented code another libc, whose errno, streams and environment
 * the models know nothing of. */
extern atomic_bool ctx_has_second_libc;

const struct ctx_model *ctx_libc_model(const char *symbol, const void *address);

#endif
