/* io.h: tells clients of input and output. */
#ifndef CTX_LIBC_IO_H
#define CTX_LIBC_IO_H

#include <stdio.h>

#include "ctxsan/call_events.h"
#include "interceptors/libc/effect.h"

/* Bits of a FILE's _flags that glibc has never moved. */
enum { CTX_FILE_UNBUFFERED = 2, CTX_FILE_NO_WRITES = 8, CTX_FILE_LINE_BUFFERED = 0x200 };

/* These two are in streams.c. */
FILE *ctx_stream_named(const struct ctx_effect *effect, const struct ctx_call *call);
size_t ctx_stream_pending(const FILE *stream);

/* Does nothing for a null stream, one with no descriptor, or a write of no bytes. */
void ctx_stream_io(const struct ctx_call *call, const FILE *stream, enum ctxsan_io_kind kind,
                   uint64_t size);

#endif
