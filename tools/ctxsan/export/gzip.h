/* gzip.h: compresses on the way out. */
#ifndef CTX_CTXSAN_EXPORT_GZIP_H
#define CTX_CTXSAN_EXPORT_GZIP_H

#include "common/support/out.h"

struct ctx_gzip *ctx_gzip_begin(struct ctx_arena *arena, struct ctx_out *out);
void ctx_gzip_write(struct ctx_gzip *gzip, const void *bytes, size_t size);
void ctx_gzip_end(struct ctx_gzip *gzip);

#endif
