/* models.h: the model of any function that has no better one. */
#ifndef CTX_INTERCEPTORS_OTHER_MODELS_H
#define CTX_INTERCEPTORS_OTHER_MODELS_H

#include "core/calls/call.h"

const struct ctx_model *ctx_other_model(const char *symbol, const void *address);

#endif
