/* models.h: the models of Flang's runtime. */
#ifndef CTX_INTERCEPTORS_FORTRAN_MODELS_H
#define CTX_INTERCEPTORS_FORTRAN_MODELS_H

#include "core/calls/call.h"

const struct ctx_model *ctx_fortran_model(const char *symbol, const void *address);

#endif
