#include "interceptors/libstdcxx/streams.h"

#include "common/support/starts.h"
#include "core/clients/clients.h"
#include "interceptors/libc/io.h"

#include <pthread.h>

/* These layouts are part of libstdc++'s ABI. */
struct buffer {
  const char *const *const *methods; /* Before them is the type, whose second word is its name. */
  const char *in_begin, *in, *in_end, *out_begin, *out, *out_end;
  const void *locale;
  union {
    const FILE *synchronized; /* Of a stdio_sync_filebuf, as std::cout has at first. */
    struct {
      pthread_mutex_t lock;
      const FILE *file; /* Of a basic_filebuf. */
    };
  };
};

struct ios {
  char before_flags[24];
  uint32_t flags;
  char before_buffer[204];
  const struct buffer *buffer;
};
enum { UNITBUF = 1 << 13 };

/* It is a virtual base. */
static const struct ios *ios_of(const struct ctx_call *call) {
  const char *stream = (const char *)call->args[0];
  return (const void *)(stream + (*(const ptrdiff_t *const *)stream)[-3]);
}

/* Null for a string's buffer, or for the program's own kind. */
static const FILE *file_of(const struct buffer *buffer) {
  const char *const *type = buffer ? buffer->methods[-1] : NULL;
  if (!type)
    return NULL;
  if (ctx_starts_with(type[1], "N9__gnu_cxx18stdio_sync_filebufIc"))
    return buffer->synchronized;
  return ctx_starts_with(type[1], "St13basic_filebufIc") ||
                 ctx_starts_with(type[1], "N9__gnu_cxx13stdio_filebufIc")
             ? buffer->file
             : NULL;
}

void ctx_iostream_used(const struct ctx_call *call, uint64_t size) {
  const FILE *file = CTX_WANTS(on_io) ? file_of(ios_of(call)->buffer) : NULL;
  if (file && file->_flags & CTX_FILE_NO_WRITES)
    ctx_stream_io(call, file, CTXSAN_IO_BUFFERED_READ, 0);
  else if (file && (ios_of(call)->flags & UNITBUF || file->_flags & CTX_FILE_UNBUFFERED))
    ctx_stream_io(call, file, CTXSAN_IO_WRITE, size);
}

/* The model's data is how many bytes the call adds first. */
static bool before_flush(const struct ctx_model *model, struct ctx_call *call) {
  ctx_call_unknown(call);
  const struct buffer *buffer =
      CTX_WANTS(on_io) && call->pointers & 1 ? ios_of(call)->buffer : NULL;
  const FILE *file = file_of(buffer);
  if (file)
    ctx_stream_io(call, file, CTXSAN_IO_WRITE,
                  buffer->out - buffer->out_begin + ctx_stream_pending(file) +
                      (uintptr_t)model->data);
  return false;
}

/* A constructor opens a file only if it has a name and a mode. */
static bool before_open(const struct ctx_model *model, struct ctx_call *call) {
  (void)model;
  ctx_call_unknown(call);
  return CTX_WANTS(on_io) && call->arg_count == 3 && call->pointers == 3;
}

/* The model's data is the offset of the buffer in the first argument. */
static void after_open(const struct ctx_model *model, struct ctx_call *call) {
  const struct buffer *buffer = (const void *)(call->args[0] + (uintptr_t)model->data);
  ctx_stream_io(call, buffer->file, CTXSAN_IO_OPEN, 0);
}

const struct ctx_model *ctx_iostream_model(const char *symbol) {
#define FLUSH(added) {.before = before_flush, .data = (const void *)(added)}
#define OPEN(offset)                                                                               \
  {                                                                                                \
    .before = before_open, .after = after_open, .data = (const void *)(offset)                     \
  }
  static const struct {
    char prefix[56];
    struct ctx_model model;
  } rows[] = {
      {"_ZNSo5flushEv", FLUSH(0)},
      {"_ZSt5flushIcSt11char_traitsIcEE", FLUSH(0)},
      {"_ZSt4endlIcSt11char_traitsIcEE", FLUSH(1)},
      {"_ZNSolsEPFRSoS_E", FLUSH(1)}, /* `<< std::endl`, when it is not inlined. */
      {"_ZNSt13basic_filebufIcSt11char_traitsIcEE4openE", OPEN(0)},
      {"_ZNSt14basic_ifstreamIcSt11char_traitsIcEE4openE", OPEN(16)},
      {"_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1E", OPEN(16)},
      {"_ZNSt14basic_ofstreamIcSt11char_traitsIcEE4openE", OPEN(8)},
      {"_ZNSt14basic_ofstreamIcSt11char_traitsIcEEC1E", OPEN(8)},
  };
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    if (ctx_starts_with(symbol, rows[i].prefix))
      return &rows[i].model;
  return NULL;
}
