#include "common/support/nearest.h"

#include <limits.h>
#include <string.h>

enum { LONGEST = 63, SHORTEST_PART = 3 }; /* Longer words are compared by their beginnings. */

static char fold(char c) {
  return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c == '_' || c == ' ' ? '-' : c;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static unsigned distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  unsigned char rows[3][LONGEST + 1];
  a_length = smaller(a_length, LONGEST);
  b_length = smaller(b_length, LONGEST);
  for (size_t i = 0; i <= a_length; i++) {
    unsigned char *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    for (size_t j = 0; j <= b_length; j++) {
      size_t best = i + j;
      if (i && j) {
        best = above[j - 1] + (size_t)(fold(a[i - 1]) != fold(b[j - 1]));
        best = smaller(best, smaller(above[j], row[j - 1]) + 1);
      }
      if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) && fold(a[i - 2]) == fold(b[j - 1]))
        best = smaller(best, two_above[j - 2] + 1u);
      row[j] = (unsigned char)best;
    }
  }
  return rows[a_length % 3][b_length];
}

unsigned ctx_edit_distance(const char *word, size_t length, const char *valid) {
  return distance(word, length, valid, strlen(valid));
}

const char *ctx_nearest(const char *word, size_t length, const char *const *valid, size_t count) {
  const char *nearest = NULL;
  unsigned best = UINT_MAX;
  for (size_t i = 0; i < count; i++) {
    size_t valid_length = strlen(valid[i]);
    /* In half edits, so that a part of a word ranks between one edit and two. */
    unsigned cost = 2 * distance(word, length, valid[i], valid_length);
    if (cost > 3 && length >= SHORTEST_PART && length < valid_length &&
        (!distance(word, length, valid[i], length) ||
         !distance(word, length, valid[i] + valid_length - length, length)))
      cost = 3;
    if (cost < best) {
      best = cost;
      nearest = valid[i];
    }
  }
  return nearest;
}
