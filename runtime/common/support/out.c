#include "common/support/out.h"

#include "common/support/digits.h"
#include "common/support/syscall.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>

_Atomic unsigned ctx_failed_writes;

int ctx_out_flush(struct ctx_out *out) {
  if (out->fd < 0)
    return out->error;
  for (size_t done = 0; done < out->used && !out->error;) {
    long written = ctx_syscall(SYS_write, out->fd, out->buffer + done, out->used - done);
    if (written > 0) {
      done += (size_t)written;
    } else if (written == -EAGAIN) { /* The program may have made its stderr non-blocking. */
      struct pollfd writable = {.fd = out->fd, .events = POLLOUT};
      ctx_syscall(SYS_ppoll, &writable, 1);
    } else if (written != -EINTR) {
      out->error = written ? (int)-written : EIO;
      ctx_failed_writes++;
    }
  }
  out->used = 0;
  return out->error;
}

void ctx_out_bytes(struct ctx_out *out, const void *bytes, size_t size) {
  out->total += size;
  for (const char *next = bytes; size;) {
    if (out->used == out->capacity)
      ctx_out_flush(out);
    size_t available = out->capacity - out->used, part = size < available ? size : available;
    if (!part)
      return;
    memcpy(out->buffer + out->used, next, part);
    out->used += part;
    next += part;
    size -= part;
  }
}

void ctx_out_string(struct ctx_out *out, const char *string) {
  ctx_out_bytes(out, string, strlen(string));
}

void ctx_out_char(struct ctx_out *out, char c) { ctx_out_bytes(out, &c, 1); }

void ctx_out_repeat(struct ctx_out *out, char c, size_t count) {
  while (count--)
    ctx_out_char(out, c);
}

struct conversion {
  bool left, zeros, grouped, wide;
  int width, precision; /* Negative if absent. */
};

enum { MAX_DECIMALS = 9, NUMBER_SIZE = 48 };

static int parse_count(const char **format, va_list *arguments) {
  if (**format == '*') {
    ++*format;
    return va_arg(*arguments, int);
  }
  return (int)ctx_take_digits(format);
}

static struct conversion parse_conversion(const char **format, va_list *arguments) {
  struct conversion c = {.precision = -1};
  for (; **format == '-' || **format == '0' || **format == '\''; ++*format) {
    c.left |= **format == '-';
    c.zeros |= **format == '0';
    c.grouped |= **format == '\'';
  }
  c.width = parse_count(format, arguments);
  if (**format == '.') {
    ++*format;
    c.precision = parse_count(format, arguments);
  }
  for (; **format == 'l' || **format == 'z'; ++*format)
    c.wide = true;
  return c;
}

static void put_padded(struct ctx_out *out, struct conversion c, const char *text, size_t length) {
  size_t padding = c.width > 0 && (size_t)c.width > length ? (size_t)c.width - length : 0;
  if (!c.left)
    ctx_out_repeat(out, c.zeros ? '0' : ' ', padding);
  ctx_out_bytes(out, text, length);
  if (c.left)
    ctx_out_repeat(out, ' ', padding);
}

/* Writes `magnitude`, of which the last `decimals` digits follow a point. */
static void put_number(struct ctx_out *out, struct conversion c, bool negative, uint64_t magnitude,
                       unsigned base, int decimals) {
  char text[NUMBER_SIZE], *end = text + sizeof text, *first = end;
  for (int place = -decimals; magnitude || place <= 0; place++, magnitude /= base) {
    if (place == 0 && decimals)
      *--first = '.';
    else if (place > 0 && place % 3 == 0 && c.grouped)
      *--first = ',';
    *--first = "0123456789abcdef"[magnitude % base];
  }
  if (negative && c.zeros) {
    ctx_out_char(out, '-');
    c.width--;
  } else if (negative) {
    *--first = '-';
  }
  put_padded(out, c, first, (size_t)(end - first));
}

/* Keeps as many decimals as fit in 64 bits, and saturates beyond that. */
static void put_real(struct ctx_out *out, struct conversion c, double value) {
  int wanted = c.precision < 0 ? 6 : c.precision, decimals = 0;
  double scaled = value < 0 ? -value : value;
  for (; decimals < wanted && decimals < MAX_DECIMALS && scaled < 1e18; decimals++)
    scaled *= 10;
  uint64_t magnitude = scaled < 0x1p64 ? (uint64_t)(scaled + 0.5) : UINT64_MAX;
  put_number(out, c, value < 0 && magnitude, magnitude, 10, decimals);
}

static void put_conversion(struct ctx_out *out, struct conversion c, char kind, va_list *list) {
  if (kind == 'd') {
    int64_t value = c.wide ? va_arg(*list, long) : va_arg(*list, int);
    put_number(out, c, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 10, 0);
  } else if (kind == 'u' || kind == 'x') {
    uint64_t value = c.wide ? va_arg(*list, unsigned long) : va_arg(*list, unsigned);
    put_number(out, c, false, value, kind == 'x' ? 16 : 10, 0);
  } else if (kind == 'f') {
    put_real(out, c, va_arg(*list, double));
  } else if (kind == 's') {
    const char *text = va_arg(*list, const char *);
    size_t length = 0;
    while ((c.precision < 0 || length < (size_t)c.precision) && text[length])
      length++;
    put_padded(out, c, text, length);
  } else {
    char character = kind == 'c' ? (char)va_arg(*list, int) : kind;
    put_padded(out, c, &character, 1);
  }
}

void ctx_out_vformat(struct ctx_out *out, const char *format, va_list arguments) {
  va_list list;
  va_copy(list, arguments);
  while (*format) {
    const char *literal = format;
    while (*format && *format != '%')
      format++;
    ctx_out_bytes(out, literal, (size_t)(format - literal));
    if (!*format)
      break;
    format++;
    struct conversion c = parse_conversion(&format, &list);
    if (*format)
      put_conversion(out, c, *format++, &list);
  }
  va_end(list);
}

void ctx_out_format(struct ctx_out *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ctx_out_vformat(out, format, arguments);
  va_end(arguments);
}

CTX_PRINTF(3, 0)
static size_t format_into(char *buffer, size_t size, const char *format, va_list arguments) {
  struct ctx_out out = ctx_out_to(-1, buffer, size ? size - 1 : 0);
  ctx_out_vformat(&out, format, arguments);
  if (size)
    buffer[out.used] = '\0';
  return out.total;
}

size_t ctx_format(char *buffer, size_t size, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = format_into(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

char *ctx_arena_vformat(struct ctx_arena *arena, const char *format, va_list arguments) {
  size_t size = format_into(NULL, 0, format, arguments) + 1;
  char *text = CTX_NEW(arena, char, size);
  format_into(text, size, format, arguments);
  return text;
}

char *ctx_arena_format(struct ctx_arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = ctx_arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

const char *ctx_error_text(int error) {
  static const struct {
    int error;
    const char *text;
  } texts[] = {
      {EACCES, "Permission denied"},
      {EADDRINUSE, "Address already in use"},
      {EAGAIN, "Resource temporarily unavailable"},
      {EBADF, "Bad file descriptor"},
      {EDQUOT, "Disk quota exceeded"},
      {EEXIST, "File exists"},
      {EFBIG, "File too large"},
      {EINVAL, "Invalid argument"},
      {EIO, "Input/output error"},
      {EISDIR, "Is a directory"},
      {ELOOP, "Too many levels of symbolic links"},
      {EMFILE, "Too many open files"},
      {ENAMETOOLONG, "File name too long"},
      {ENFILE, "Too many open files in system"},
      {ENOENT, "No such file or directory"},
      {ENOMEM, "Cannot allocate memory"},
      {ENOSPC, "No space left on device"},
      {ENOTDIR, "Not a directory"},
      {ENXIO, "No such device or address"},
      {EPERM, "Operation not permitted"},
      {EPIPE, "Broken pipe"},
      {EROFS, "Read-only file system"},
      {ESTALE, "Stale file handle"},
      {ETXTBSY, "Text file busy"},
  };
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    if (texts[i].error == error)
      return texts[i].text;
  return "System error";
}
