/* models.h: the models of libstdc++'s compiled parts. */
#ifndef CTX_INTERCEPTORS_LIBSTDCXX_MODELS_H
#define CTX_INTERCEPTORS_LIBSTDCXX_MODELS_H

#include "core/calls/call.h"

const struct ctx_model *ctx_libstdcxx_model(const char *symbol, const void *address);

#endif
