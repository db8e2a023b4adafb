#include "common/support/text.h"

#include "common/support/input.h"
#include "common/support/out.h"
#include "common/support/starts.h"
#include "common/support/utf16.h"

#include <stdbool.h>
#include <string.h>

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
  /* Without a mark, UTF-16 shows in the zero half of its first character. */
  bool big_endian = size >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || !bytes[0]);
  bool is_utf16 = big_endian || (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !bytes[1]));
  const char *error = is_utf16 ? ctx_utf16_to_utf8(arena, big_endian, &bytes, &size) : NULL;
  if (error)
    return error;
  char *utf8 = ctx_arena_string(arena, bytes, size);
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
