#include "lib/profile/json.h"

#include "common/support/escape.h"

#include <string.h>

/* A byte of invalid UTF-8 becomes U+FFFD. */
static void put_string(const struct ctx_json *json, const char *text, size_t length) {
  size_t written = 0;
  ctx_out_char(json->out, '"');
  for (size_t at = 0, size; at < length; at += size) {
    uint32_t c;
    size = ctx_next_character(text + at, length - at, &c);
    if (ctx_is_printable(c) && c != '"' && c != '\\' && (c != '<' || !json->is_in_html))
      continue;
    ctx_out_bytes(json->out, text + written, at - written);
    written = at + size;
    if (c == '"' || c == '\\')
      ctx_out_format(json->out, "\\%c", (int)c);
    else
      ctx_out_format(json->out, "\\u%04x", c == CTX_INVALID_UTF8 ? 0xfffd : c);
  }
  ctx_out_bytes(json->out, text + written, length - written);
  ctx_out_char(json->out, '"');
}

static void put_conversion(const struct ctx_json *json, const char *token, size_t length,
                           va_list *arguments) {
  char kind = token[length - 1], modifier = token[length - 2];
  if (kind == 's') {
    const char *text = va_arg(*arguments, const char *);
    if (text)
      put_string(json, text, strlen(text));
    else
      ctx_out_string(json->out, "null");
  } else if (kind == 'd') {
    ctx_out_string(json->out, va_arg(*arguments, int) ? "true" : "false");
  } else if (kind == 'f') {
    int decimals = modifier == '%' ? 6 : modifier == '*' ? va_arg(*arguments, int) : modifier - '0';
    ctx_out_format(json->out, "%.*f", decimals, va_arg(*arguments, double));
  } else {
    uint64_t number = modifier == 'l' ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
    ctx_out_format(json->out, *token == '-' ? "-%lu" : "%lu", number);
  }
}

static void separate(struct ctx_json *json, bool closes) {
  if (json->opening)
    ctx_out_string(json->out, json->opening);
  if (json->needs_comma && !closes)
    ctx_out_string(json->out, json->needs_line || json->is_in_html ? "," : ", ");
  if (json->needs_line) {
    ctx_out_char(json->out, '\n');
    ctx_out_repeat(json->out, ' ', 2 * (size_t)json->depth);
  }
  json->opening = NULL;
  json->needs_line = false;
}

/* Returns what follows the token. */
static const char *put_token(struct ctx_json *json, const char *token, va_list *arguments) {
  bool opens = *token == '{' || *token == '[', closes = *token == '}' || *token == ']';
  size_t length = opens || closes ? 1 : strcspn(token, " \n:{}[]");
  bool is_key = token[length] == ':';
  json->depth -= closes;
  separate(json, closes);
  json->depth += opens;
  json->needs_comma = !opens && !is_key;
  if (memchr(token, '%', length))
    put_conversion(json, token, length, arguments);
  else if (is_key)
    put_string(json, token, length);
  else
    ctx_out_bytes(json->out, token, length);
  if (is_key)
    ctx_out_string(json->out, json->is_in_html ? ":" : ": ");
  if (!json->depth && !json->is_in_html)
    ctx_out_char(json->out, '\n');
  return token + length + is_key;
}

void ctx_json(struct ctx_json *json, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  while (*format)
    if (*format == ' ' || *format == '\n')
      json->needs_line |= *format++ == '\n';
    else
      format = put_token(json, format, &arguments);
  va_end(arguments);
}
