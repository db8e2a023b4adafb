/* response_file.h: @file arguments, read and written as clang reads them. */
#ifndef CTX_DRIVER_RESPONSE_FILE_H
#define CTX_DRIVER_RESPONSE_FILE_H

#include "lib/process/words.h"

#include <stdio.h>

struct ctx_expansion {
  struct ctx_words words;
  bool consumed; /* A pipe was read, which the compiler cannot read again. */
};

/* Appends `argument`, or the words of the file that it names. A file that cannot be read, or that
 * includes itself, stays as it is for the compiler to complain of. */
void ctx_response_expand(struct ctx_expansion *expansion, const char *argument);

void ctx_response_split(struct ctx_words *words, const char *text, size_t size);
void ctx_response_write(FILE *file, char *const *words);

#endif
