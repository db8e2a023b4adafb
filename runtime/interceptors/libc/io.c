/* io.c: the system calls that move data, and those that stdio makes before its buffer is full. */
#include "interceptors/libc/io.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "core/clients/clients.h"

enum { NOTE_SHIFT = 8 }; /* The bits below are printf.c's. */

static void tell(const struct ctx_call *call, struct ctxsan_io io) {
  io.context = call->handle;
  if (CTX_WANTS(on_io) && (io.descriptor >= 0 || io.kind == CTXSAN_IO_WAIT))
    CTX_DELIVER(on_io, &io);
}

/* ---- Descriptors --------------------------------------------------------------------------- */

bool ctx_libc_moves(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  (void)call;
  return CTX_WANTS(on_io);
}

/* The kernel has read the parts of a vector, if the call succeeded. */
static uint64_t asked_for(const struct ctx_effect *effect, const struct ctx_call *call) {
  uint64_t count = ctx_operand(call, effect->count, 0), size = 0;
  if (!effect->at)
    return count;
  const struct iovec *parts = ctx_pointer(call, effect->at);
  for (uint64_t i = 0; ctx_result(call) > 0 && i < (uint32_t)count; i++)
    size += parts[i].iov_len;
  return size;
}

void ctx_libc_moves_after(const struct ctx_effect *effect, struct ctx_call *call) {
  uint64_t extra = ctx_operand(call, effect->extra, 0);
  bool is_placed = effect->flags & CTX_AT_OFFSET;
  bool is_aside = !is_placed && extra & (MSG_PEEK | MSG_OOB | MSG_TRUNC);
  tell(call,
       (struct ctxsan_io){.descriptor = (int)call->args[0],
                          .kind = effect->flags & CTX_OUTGOING ? CTXSAN_IO_WRITE : CTXSAN_IO_READ,
                          .asked = asked_for(effect, call),
                          .moved = ctx_result(call) > 0 && !is_aside ? call->result : 0,
                          .offset = is_placed ? (int64_t)extra : -1});
}

void ctx_libc_io(const struct ctx_effect *effect, struct ctx_call *call) {
  if (effect->at)
    ctx_stream_io(call, ctx_pointer(call, effect->at), effect->size, 0);
  else
    tell(call, (struct ctxsan_io){.descriptor = (int)ctx_operand(call, effect->extra, -1),
                                  .kind = effect->size});
}

void ctx_libc_opens_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (effect->size)
    ctx_stream_io(call, (const FILE *)call->result, CTXSAN_IO_OPEN, 0);
  else
    tell(call, (struct ctxsan_io){.descriptor = (int)call->result, .kind = CTXSAN_IO_OPEN});
}

void ctx_libc_seeks_after(const struct ctx_effect *effect, struct ctx_call *call) {
  (void)effect;
  tell(call, (struct ctxsan_io){.descriptor = (int)call->args[0],
                                .kind = CTXSAN_IO_SEEK,
                                .offset = (int64_t)call->result});
}

/* ---- Streams ------------------------------------------------------------------------------- */

void ctx_stream_io(const struct ctx_call *call, const FILE *stream, enum ctxsan_io_kind kind,
                   uint64_t size) {
  if (stream && (size || kind != CTXSAN_IO_WRITE))
    tell(call, (struct ctxsan_io){.descriptor = stream->_fileno,
                                  .kind = kind,
                                  .is_stream = true,
                                  .asked = size,
                                  .moved = size,
                                  .offset = -1});
}

void ctx_libc_drains(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = ctx_stream_named(effect, call);
  if (stream)
    ctx_stream_io(call, stream, CTXSAN_IO_WRITE, ctx_stream_pending(stream));
}

bool ctx_libc_emits(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = ctx_stream_named(effect, call);
  if (!stream || !(stream->_flags & (CTX_FILE_UNBUFFERED | CTX_FILE_LINE_BUFFERED)))
    return false;
  call->note |= ctx_stream_pending(stream) << NOTE_SHIFT;
  return CTX_WANTS(on_io);
}

static uint64_t emitted(const struct ctx_effect *effect, const struct ctx_call *call) {
  if ((int)call->result < 0)
    return 0;
  if (effect->with)
    return strlen(ctx_pointer(call, effect->with)) + effect->size;
  return effect->size ? effect->size
                      : ctx_product(call->result, ctx_operand(call, effect->extra, 1));
}

/* What is no longer in the buffer has been written. */
void ctx_libc_emits_after(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = ctx_stream_named(effect, call);
  if (!stream || !(stream->_flags & (CTX_FILE_UNBUFFERED | CTX_FILE_LINE_BUFFERED)))
    return;
  uint64_t all = (call->note >> NOTE_SHIFT) + emitted(effect, call),
           left = ctx_stream_pending(stream);
  ctx_stream_io(call, stream, CTXSAN_IO_WRITE, all > left ? all - left : 0);
}

static uint64_t drawn(const struct ctx_effect *effect, const struct ctx_call *call) {
  return ctx_product(ctx_operand(call, effect->count, 1), ctx_operand(call, effect->extra, 1));
}

bool ctx_libc_draws(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = ctx_stream_named(effect, call);
  if (!stream || (effect->size &&
                  drawn(effect, call) <= (size_t)(stream->_IO_read_end - stream->_IO_read_ptr)))
    return false;
  call->note = effect->size && stream->_flags & CTX_FILE_UNBUFFERED;
  if (!call->note)
    ctx_stream_io(call, stream, CTXSAN_IO_BUFFERED_READ, 0);
  return call->note;
}

void ctx_libc_draws_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (!effect->size || !call->note)
    return;
  bool is_whole = effect->count ? call->result == ctx_operand(call, effect->count, 0)
                                : (int)call->result != EOF;
  ctx_stream_io(call, ctx_stream_named(effect, call), CTXSAN_IO_READ,
                is_whole ? drawn(effect, call) : 0);
}
