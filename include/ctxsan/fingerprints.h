/* fingerprints.h: fingerprints of source text. The pass takes them and profiles store them, so that
 * a view can tell that a file has changed, and a diff can follow a line that has moved. */
#ifndef CTXSAN_FINGERPRINTS_H
#define CTXSAN_FINGERPRINTS_H

#include <stddef.h>
#include <stdint.h>

/* Text never has these fingerprints. */
#define CTXSAN_FINGERPRINT_UNKNOWN 0u
#define CTXSAN_FINGERPRINT_MIXED 1u /* Different versions were compiled under one name. */

#define CTXSAN_FINGERPRINT_INDENT                                                                  \
  0xffu /* The bits of a line's fingerprint that hold its indentation. */

/* FNV-1a with its top bit set, of the bytes above `floor`. */
static inline uint32_t ctxsan_fingerprint_above(unsigned char floor, const char *text,
                                                size_t length) {
  uint32_t hash = 2166136261u;
  for (size_t i = 0; i < length; i++)
    if ((unsigned char)text[i] > floor)
      hash = (hash ^ (unsigned char)text[i]) * 16777619u;
  return hash | 1u << 31;
}

static inline uint32_t ctxsan_file_fingerprint(const char *text, size_t length) {
  return ctxsan_fingerprint_above(0, text, length);
}

/* But for the indentation, it ignores white space. */
static inline uint32_t ctxsan_line_fingerprint(const char *text, size_t length) {
  uint32_t indent = 0, hash = ctxsan_fingerprint_above(' ', text, length);
  while (indent < length && indent < CTXSAN_FINGERPRINT_INDENT &&
         (unsigned char)text[indent] <= ' ')
    indent++;
  return ((hash ^ (hash & CTXSAN_FINGERPRINT_INDENT) << 8) & ~CTXSAN_FINGERPRINT_INDENT) | indent;
}

#endif
