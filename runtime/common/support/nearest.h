/* nearest.h: the valid word that a mistyped one most likely meant. */
#ifndef CTX_COMMON_SUPPORT_NEAREST_H
#define CTX_COMMON_SUPPORT_NEAREST_H

#include <stddef.h>

/* Edits between the first `length` bytes of `word` and `valid`, where swapping two neighbours is
 * one edit. Case does not count, nor does the difference between '-', '_' and ' '. */
unsigned ctx_edit_distance(const char *word, size_t length, const char *valid);

/* The nearest of `count` valid words, however far; null only if there are none. A word that
 * begins or ends with what was typed counts as near. */
const char *ctx_nearest(const char *word, size_t length, const char *const *valid, size_t count);

#endif
