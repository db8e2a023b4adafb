/* streams.h: tells clients of the system calls behind libstdc++'s streams. */
#ifndef CTX_LIBSTDCXX_STREAMS_H
#define CTX_LIBSTDCXX_STREAMS_H

#include "core/calls/call.h"

/* The model of a function that flushes a stream or opens a file, or null. */
const struct ctx_model *ctx_iostream_model(const char *symbol);

/* The call reads from its first argument, or puts `size` bytes into it. */
void ctx_iostream_used(const struct ctx_call *call, uint64_t size);

#endif
