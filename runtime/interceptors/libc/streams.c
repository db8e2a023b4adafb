/* streams.c: what stdio reads behind a FILE.
 *
 * glibc's inline putc_unlocked stores into the FILE and its buffer from instrumented code, so a
 * call that may flush takes both as read. A call that finds room in the buffer, or its input
 * already there, takes only the FILE's cursors. Fields are read without the stream's lock: a torn
 * view only changes what is taken as read, which is harmless at any address. */
#include <stdio.h>
#include <stdio_ext.h>

#include "core/clients/sync_events.h"
#include "interceptors/libc/io.h"
#include "interceptors/libc/ranges.h"

extern FILE *_IO_list_all;

enum {
  COOKIE_DESCRIPTOR = -2, /* The _fileno of a stream from fopencookie or fmemopen. */
  MAX_STREAMS = 1 << 16,  /* Ends a walk of a list that another thread is changing. */
};

static FILE *standard_stream(FILE **variable) {
  ctx_take_as_read(variable, sizeof *variable); /* A program may assign to it. */
  return *variable;
}

FILE *ctx_stream_named(const struct ctx_effect *effect, const struct ctx_call *call) {
  switch (effect->flags & CTX_STANDARD_STREAM) {
  case CTX_STDIN:
    return standard_stream(&stdin);
  case CTX_STDOUT:
    return standard_stream(&stdout);
  case CTX_STDERR:
    return standard_stream(&stderr);
  default:
    return ctx_pointer(call, effect->at);
  }
}

/* A cookie's functions may be anyone's. Those of fmemopen read the array that it was lent. */
static FILE *stream_of(const struct ctx_effect *effect, const struct ctx_call *call) {
  CTX_SYNC(UNSEEN, CHANNEL, 0, .context = call->handle);
  FILE *stream = ctx_stream_named(effect, call);
  if (stream && stream->_fileno == COOKIE_DESCRIPTOR)
    ctx_call_out(call);
  else
    ctx_synchronize();
  return stream;
}

static size_t distance(const char *begin, const char *end) {
  return begin && begin < end ? (size_t)(end - begin) : 0;
}

size_t ctx_stream_pending(const FILE *stream) {
  return ctx_min(distance(stream->_IO_write_base, stream->_IO_write_ptr),
                 distance(stream->_IO_buf_base, stream->_IO_buf_end));
}

static void take_cursors(const FILE *stream) {
  ctx_take_as_read(stream, offsetof(FILE, _IO_buf_base));
}

static void take_pending(const FILE *stream) {
  ctx_take_as_read(stream, sizeof *stream);
  ctx_take_as_read(stream->_IO_write_base, ctx_stream_pending(stream));
}

static void take_buffer(const FILE *stream) {
  ctx_take_as_read(stream, sizeof *stream);
  ctx_take_as_read(stream->_IO_buf_base, distance(stream->_IO_buf_base, stream->_IO_buf_end));
}

void ctx_libc_flush(const struct ctx_effect *effect, struct ctx_call *call) {
  FILE *stream = stream_of(effect, call), copy;
  if (stream) {
    take_pending(stream);
    return;
  }
  stream = _IO_list_all;
  for (int i = 0; i < MAX_STREAMS && stream && ctx_peek(&copy, stream, sizeof copy); i++) {
    ctx_take_as_read(stream, sizeof *stream);
    ctx_take_as_read(copy._IO_write_base, ctx_stream_pending(&copy));
    stream = copy._chain;
  }
}

void ctx_libc_close(const struct ctx_effect *effect, struct ctx_call *call) {
  take_buffer(stream_of(effect, call));
}

static void put(const FILE *stream, size_t size) {
  if (size <= distance(stream->_IO_write_ptr, stream->_IO_write_end))
    take_cursors(stream);
  else
    take_pending(stream);
}

void ctx_libc_put_char(const struct ctx_effect *effect, struct ctx_call *call) {
  put(stream_of(effect, call), 1);
}

void ctx_libc_put_string(const struct ctx_effect *effect, struct ctx_call *call) {
  const char *string = ctx_pointer(call, effect->with);
  size_t size = strlen(string) + 1;
  ctx_call_load(call, string, size);
  put(stream_of(effect, call), size);
}

static size_t items_size(const struct ctx_effect *effect, const struct ctx_call *call) {
  return ctx_product(ctx_operand(call, effect->count, 1), ctx_operand(call, effect->extra, 1));
}

bool ctx_libc_put_items(const struct ctx_effect *effect, struct ctx_call *call) {
  size_t size = items_size(effect, call);
  if (size) {
    put(stream_of(effect, call), size);
    ctx_take_if_threaded(ctx_pointer(call, effect->with), size);
  }
  return size;
}

void ctx_libc_put_items_after(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *from = ctx_pointer(call, effect->with);
  size_t size = items_size(effect, call);
  if (call->result != ctx_limit(effect, call))
    ctx_take_as_read(from, size);
  else if (size < CTX_BLOCK)
    ctx_call_load(call, from, size);
  else /* Whole blocks go straight to the kernel. */
    ctx_try_load(call, from, size);
}

/* Taking all of a large buffer at every printf would cost quadratic time. So the rest of it waits
 * until afterwards, when it is clear whether there was a flush. */
bool ctx_libc_put_text(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = stream_of(effect, call);
  size_t pending = ctx_stream_pending(stream), recent = ctx_min(pending, BUFSIZ);
  ctx_take_as_read(stream, sizeof *stream);
  if (recent)
    ctx_take_as_read(stream->_IO_write_ptr - recent, recent);
  return pending > recent;
}

void ctx_libc_put_text_after(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = stream_of(effect, call);
  if (ctx_stream_pending(stream) <= call->result) /* As is a result of -1. */
    take_buffer(stream);
}

void ctx_libc_get(const struct ctx_effect *effect, struct ctx_call *call) {
  const FILE *stream = stream_of(effect, call);
  size_t wanted = effect->size ? ctx_product(items_size(effect, call), effect->size) : SIZE_MAX;
  if (!wanted)
    return;
  if (wanted <= distance(stream->_IO_read_ptr, stream->_IO_read_end)) {
    take_cursors(stream);
    return;
  }
  take_pending(stream);
  FILE *prompts = standard_stream(&stdout);
  if (prompts && __flbf(prompts)) /* Waiting for input flushes it. */
    take_pending(prompts);
}

bool ctx_libc_get_line(const struct ctx_effect *effect, struct ctx_call *call) {
  char **line = ctx_pointer(call, effect->at);
  size_t *capacity = ctx_pointer(call, effect->with);
  if (!line || !capacity)
    return false;
  ctx_call_load(call, line, sizeof *line);
  ctx_stored_unseen(line, sizeof *line);
  if (*line) {
    ctx_call_load(call, capacity, sizeof *capacity);
    ctx_call_may_store(call, *line, *capacity);
  } else { /* POSIX asks for it to be zero, though glibc does not look. */
    ctx_take_as_read(capacity, sizeof *capacity);
  }
  return true;
}

void ctx_libc_get_line_after(const struct ctx_effect *effect, struct ctx_call *call) {
  char **line = ctx_pointer(call, effect->at);
  if (ctx_result(call) > 0)
    ctx_call_stored(call, *line, call->result + 1);
}
