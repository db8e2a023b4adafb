#include "lib/process/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *ctx_allocated(void *memory) {
  if (!memory) {
    fputs("ctxsan: out of memory\n", stderr);
    exit(2);
  }
  return memory;
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list list) {
  char *text;
  return ctx_allocated(vasprintf(&text, format, list) < 0 ? NULL : text);
}

char *ctx_string_format(const char *format, ...) {
  va_list list;
  va_start(list, format);
  char *text = format_list(format, list);
  va_end(list);
  return text;
}

void ctx_words_addf(struct ctx_words *words, const char *format, ...) {
  if (words->count + 2 > words->capacity) {
    words->capacity = 2 * words->capacity + 16;
    words->items = (char **)ctx_allocated(
        reallocarray((void *)words->items, words->capacity, sizeof *words->items));
  }
  va_list list;
  va_start(list, format);
  words->items[words->count++] = format_list(format, list);
  va_end(list);
  words->items[words->count] = NULL;
}

void ctx_words_add(struct ctx_words *words, const char *word) { ctx_words_addf(words, "%s", word); }

void ctx_words_add_all(struct ctx_words *words, const struct ctx_words *more) {
  for (size_t i = 0; i < more->count; i++)
    ctx_words_add(words, more->items[i]);
}

void ctx_words_split(struct ctx_words *words, const char *list, const char *separators) {
  for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
    size_t length = strcspn(list, separators);
    ctx_words_addf(words, "%.*s", (int)length, list);
    list += length;
  }
}

bool ctx_words_contain(const struct ctx_words *words, const char *word) {
  for (size_t i = 0; i < words->count; i++)
    if (strcmp(words->items[i], word) == 0)
      return true;
  return false;
}

void ctx_words_free(struct ctx_words *words) {
  for (size_t i = 0; i < words->count; i++)
    free(words->items[i]);
  free((void *)words->items);
  *words = (struct ctx_words){0};
}

char *ctx_words_join(const struct ctx_words *words, const char *separator) {
  size_t size = 1;
  for (size_t i = 0; i < words->count; i++)
    size += strlen(words->items[i]) + strlen(separator);
  char *text = ctx_allocated(calloc(size, 1));
  char *end = text;
  for (size_t i = 0; i < words->count; i++)
    end = stpcpy(stpcpy(end, i ? separator : ""), words->items[i]);
  return text;
}

const char *ctx_word_after(const char *word, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(word, prefix, length) == 0 ? word + length : NULL;
}

bool ctx_word_in(const char *word, const char *set) {
  size_t wanted = strlen(word);
  while (*set) {
    size_t length = strcspn(set, " ");
    if (length == wanted && memcmp(set, word, length) == 0)
      return true;
    set += length + (set[length] == ' ');
  }
  return false;
}
