/* words.h: a command line under construction. Running out of memory ends the process. */
#ifndef CTX_LIB_PROCESS_WORDS_H
#define CTX_LIB_PROCESS_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed, and owns its words. Once it has one, `items` ends with null, as argv does. */
struct ctx_words {
  char **items;
  size_t count, capacity;
};

__attribute__((format(printf, 2, 3))) void ctx_words_addf(struct ctx_words *words,
                                                          const char *format, ...);
void ctx_words_add(struct ctx_words *words, const char *word);
void ctx_words_add_all(struct ctx_words *words, const struct ctx_words *more);
/* Adds the parts of `list` that are not empty. Any of the characters separates them. */
void ctx_words_split(struct ctx_words *words, const char *list, const char *separators);
bool ctx_words_contain(const struct ctx_words *words, const char *word);
void ctx_words_free(struct ctx_words *words);

/* Each returns a string to free. */
char *ctx_words_join(const struct ctx_words *words, const char *separator);
__attribute__((format(printf, 1, 2))) char *ctx_string_format(const char *format, ...);

/* Returns what follows `prefix` in `word`, or null if it does not start so. */
const char *ctx_word_after(const char *word, const char *prefix);

/* Whether `word` is one of the space-separated words of `set`. */
bool ctx_word_in(const char *word, const char *set);

/* Returns `memory`, unless it is null. */
void *ctx_allocated(void *memory);

#endif
