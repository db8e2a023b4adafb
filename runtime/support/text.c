#include "support/text.h"

#include "support/input.h"
#include "support/out.h"
#include "support/starts.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static char *put_utf8(char *to, uint32_t c) {
  static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
  int trailing = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
  *to++ = (char)(leads[trailing] | c >> 6 * trailing);
  while (trailing--)
    *to++ = (char)(0x80 | (c >> 6 * trailing & 0x3f));
  return to;
}

static uint32_t unit_at(const unsigned char *bytes, bool big_endian) {
  return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static size_t from_utf16(const unsigned char *bytes, size_t size, bool big_endian, char *utf8) {
  char *to = utf8;
  for (size_t at = 0; at + 2 <= size; at += 2) {
    uint32_t c = unit_at(bytes + at, big_endian);
    if (c >> 10 == 0x36 && at + 4 <= size && unit_at(bytes + at + 2, big_endian) >> 10 == 0x37) {
      at += 2;
      c = 0x10000 + ((c & 0x3ff) << 10 | (unit_at(bytes + at, big_endian) & 0x3ff));
    }
    to = put_utf8(to, c);
  }
  return (size_t)(to - utf8);
}

/* Replaces what editors and word processors put in with what was typed. */
static void normalize(char *text) {
  static const struct {
    const char *saved;
    char typed; /* 0 for nothing. */
  } forms[] = {
      {"\r\n", '\n'},
      {"\r", '\n'},
      {"\t", ' '},
      {"\x1a", 0},
      {"\xef\xbb\xbf", 0},
      {"\xe2\x80\x8b", 0},
      {"\xc2\xa0", ' '},
      {"\xe2\x80\x9c", '"'},
      {"\xe2\x80\x9d", '"'},
      {"\xe2\x80\x98", '\''},
      {"\xe2\x80\x99", '\''},
  };
  enum { FORM_COUNT = sizeof forms / sizeof *forms };
  char *to = text;
  for (const char *from = text; *from;) {
    size_t i = 0;
    while (i < FORM_COUNT && (*from != *forms[i].saved || !ctx_starts_with(from, forms[i].saved)))
      i++;
    if (i == FORM_COUNT) {
      *to++ = *from++;
      continue;
    }
    from += strlen(forms[i].saved);
    if (forms[i].typed)
      *to++ = forms[i].typed;
  }
  *to = '\0';
}

const char *ctx_text_decode(struct ctx_arena *arena, const char *bytes, size_t size,
                            struct ctx_text *text) {
  const unsigned char *raw = (const unsigned char *)bytes;
  /* Without a mark, UTF-16 shows in the zero half of its first character. */
  bool big_endian = size >= 2 && (unit_at(raw, true) == 0xfeff || !raw[0]);
  bool little_endian = size >= 2 && (unit_at(raw, false) == 0xfeff || !raw[1]);
  char *utf8;
  if (big_endian || little_endian) {
    utf8 = CTX_NEW(arena, char, 2 * size + 1);
    size = from_utf16(raw, size, big_endian, utf8);
  } else {
    utf8 = ctx_arena_string(arena, bytes, size);
  }
  if (strlen(utf8) != size)
    return "Not a text file";
  normalize(utf8);
  *text = (struct ctx_text){utf8, 0};
  return NULL;
}

const char *ctx_text_read(struct ctx_arena *arena, const char *path, struct ctx_text *text) {
  struct ctx_input input;
  const char *error = ctx_input_read(arena, path, CTX_TEXT_LIMIT, &input);
  if (error)
    return error;
  if (input.file_size > CTX_TEXT_LIMIT)
    return ctx_arena_format(arena, "Larger than the limit of %d MiB", CTX_TEXT_LIMIT >> 20);
  return ctx_text_decode(arena, input.bytes, input.size, text);
}

static char *trim(char *word) {
  while (*word == ' ')
    word++;
  for (size_t length = strlen(word); length && word[length - 1] == ' ';)
    word[--length] = '\0';
  return word;
}

static bool is_quote(char c) { return c == '"' || c == '\''; }

static void cut_comment(char *line) {
  for (char *at = line; *at; at++) {
    char *closing = is_quote(*at) ? strchr(at + 1, *at) : NULL;
    if (closing) {
      at = closing;
    } else if (*at == '#' && (at == line || at[-1] == ' ')) {
      *at = '\0';
      return;
    }
  }
}

char *ctx_text_line(struct ctx_text *text) {
  while (*text->next) {
    char *line = text->next, *end = strchr(line, '\n');
    text->next = end ? end + 1 : line + strlen(line);
    text->line++;
    if (end)
      *end = '\0';
    cut_comment(line);
    line = trim(line);
    if (*line)
      return line;
  }
  return NULL;
}

char *ctx_text_unquote(char *word) {
  word = trim(word);
  if (!is_quote(*word))
    return word;
  char *closing = strchr(word + 1, *word);
  if (!closing || closing[1])
    return word;
  *closing = '\0';
  return word + 1;
}
