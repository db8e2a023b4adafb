#include "common/support/escape.h"

#include <string.h>

size_t ctx_next_character(const char *text, size_t length, uint32_t *character) {
  static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  uint32_t c = (unsigned char)text[0];
  *character = c < 0x80 ? c : CTX_INVALID_UTF8;
  size_t size = c >= 0xf8 ? 1 : c >= 0xf0 ? 4 : c >= 0xe0 ? 3 : c >= 0xc0 ? 2 : 1;
  if (size == 1 || size > length)
    return 1;
  c &= 0x7fu >> size;
  for (size_t i = 1; i < size; i++) {
    if ((text[i] & 0xc0) != 0x80)
      return 1;
    c = c << 6 | (text[i] & 0x3f);
  }
  if (c < smallest[size] || c >= CTX_INVALID_UTF8 || (c >= 0xd800 && c < 0xe000))
    return 1;
  *character = c;
  return size;
}

bool ctx_is_printable(uint32_t c) {
  return !(c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == CTX_INVALID_UTF8);
}

/* Close enough to wcwidth, which needs a locale, to put a caret under the right character. */
static size_t columns_of(uint32_t c) {
  if (c >= 0x300 && c < 0x370)
    return 0;
  bool wide = (c >= 0x2e80 && c < 0xa4d0) || (c >= 0xac00 && c < 0xd7a4) ||
              (c >= 0xff00 && c <= 0xff60) || (c >= 0x1f300 && c < 0x40000);
  return wide ? 2 : 1;
}

size_t ctx_out_printable(struct ctx_out *out, const char *text, size_t length) {
  size_t columns = 0;
  for (size_t at = 0, size; at < length; at += size) {
    uint32_t c;
    size = ctx_next_character(text + at, length - at, &c);
    if (!ctx_is_printable(c)) {
      for (size_t i = 0; i < size; i++, columns += strlen("\\xNN"))
        ctx_out_format(out, "\\x%02x", (unsigned char)text[at + i]);
    } else {
      ctx_out_bytes(out, text + at, size);
      columns += columns_of(c);
    }
  }
  return columns;
}

const char *ctx_printable(struct ctx_arena *arena, const char *text) {
  size_t length = strlen(text);
  struct ctx_out out = ctx_out_to(-1, NULL, 0);
  ctx_out_printable(&out, text, length);
  if (out.total == length)
    return text;
  out = ctx_out_to(-1, CTX_NEW(arena, char, out.total + 1), out.total);
  ctx_out_printable(&out, text, length);
  return out.buffer;
}
