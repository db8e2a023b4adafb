/* extents.h: how far the object at an address reaches. */
#ifndef CTX_ANALYSES_RECORDING_EXTENTS_H
#define CTX_ANALYSES_RECORDING_EXTENTS_H

#include "common/trace/encoder.h"

/* A ctx_trace_locator. */
ctxsan_object ctx_extent_at(uint64_t address, struct ctx_trace_extent *extent);

#endif
