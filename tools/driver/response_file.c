#include "driver/response_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct open_file {
  struct stat status;
  const struct open_file *includer;
};

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

void ctx_response_split(struct ctx_words *words, const char *text, size_t size) {
  const char *end = text + size;
  if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
    text += 3;
  char *word = ctx_allocated(malloc(size + 1));
  while (text < end) {
    size_t length = 0;
    for (char quote = 0; text < end && (quote || !is_space(*text)); text++) {
      if (*text == '\\' && text + 1 < end)
        word[length++] = *++text;
      else if (quote && *text == quote)
        quote = 0;
      else if (!quote && (*text == '"' || *text == '\''))
        quote = *text;
      else
        word[length++] = *text;
    }
    word[length] = '\0';
    if (*word)
      ctx_words_add(words, word);
    while (text < end && is_space(*text))
      text++;
  }
  free(word);
}

void ctx_response_write(FILE *file, char *const *words) {
  for (; *words; words++) {
    fputc('"', file);
    for (const char *c = *words; *c; c++) {
      if (*c == '"' || *c == '\\')
        fputc('\\', file);
      fputc(*c, file);
    }
    fputs("\"\n", file);
  }
}

/* A null byte means UTF-16, which is left to the compiler. */
static bool read_words(const char *path, struct ctx_words *words) {
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  char *text = NULL;
  size_t capacity = 0;
  ssize_t size = getdelim(&text, &capacity, '\0', file);
  bool whole = feof(file);
  if (whole && size > 0)
    ctx_response_split(words, text, (size_t)size);
  free(text);
  fclose(file);
  return whole;
}

static bool includes_itself(const struct open_file *file) {
  for (const struct open_file *outer = file->includer; outer; outer = outer->includer)
    if (outer->status.st_dev == file->status.st_dev && outer->status.st_ino == file->status.st_ino)
      return true;
  return false;
}

static void expand(struct ctx_expansion *expansion, const char *argument,
                   const struct open_file *includer) {
  struct open_file file = {.includer = includer};
  struct ctx_words words = {0};
  if (argument[0] != '@' || stat(argument + 1, &file.status) != 0 || includes_itself(&file) ||
      !read_words(argument + 1, &words)) {
    ctx_words_add(&expansion->words, argument);
    return;
  }
  expansion->consumed |= !S_ISREG(file.status.st_mode);
  for (size_t i = 0; i < words.count; i++)
    expand(expansion, words.items[i], &file);
  ctx_words_free(&words);
}

void ctx_response_expand(struct ctx_expansion *expansion, const char *argument) {
  expand(expansion, argument, NULL);
}
