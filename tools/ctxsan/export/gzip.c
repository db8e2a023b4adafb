#include "ctxsan/export/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum { WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };

struct ctx_gzip {
  struct ctx_out *out;
  z_stream stream;
  unsigned char buffer[16 << 10];
};

struct ctx_gzip *ctx_gzip_begin(struct ctx_arena *arena, struct ctx_out *out) {
  struct ctx_gzip *gzip = CTX_NEW(arena, struct ctx_gzip, 1);
  gzip->out = out;
  if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER,
                   MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    _longjmp(arena->exhausted, 1);
  return gzip;
}

static void drain(struct ctx_gzip *gzip, int flush) {
  do {
    gzip->stream.next_out = gzip->buffer;
    gzip->stream.avail_out = sizeof gzip->buffer;
    deflate(&gzip->stream, flush);
    ctx_out_bytes(gzip->out, gzip->buffer, sizeof gzip->buffer - gzip->stream.avail_out);
  } while (!gzip->stream.avail_out);
}

void ctx_gzip_write(struct ctx_gzip *gzip, const void *bytes, size_t size) {
  gzip->stream.next_in = bytes;
  gzip->stream.avail_in = (uInt)size;
  drain(gzip, Z_NO_FLUSH);
}

void ctx_gzip_end(struct ctx_gzip *gzip) {
  drain(gzip, Z_FINISH);
  deflateEnd(&gzip->stream);
}
