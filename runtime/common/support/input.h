/* input.h: reading a whole file, without ever blocking on a FIFO or a device. */
#ifndef CTX_COMMON_SUPPORT_INPUT_H
#define CTX_COMMON_SUPPORT_INPUT_H

#include "common/support/arena.h"

struct ctx_input {
  char *bytes; /* A NUL follows them. */
  size_t size;
  size_t file_size; /* More than `size` if the file is longer than the limit. */
};

/* Reads the first `limit` bytes of a regular file. Returns null, or the cause of failure. */
const char *ctx_input_read(struct ctx_arena *arena, const char *path, size_t limit,
                           struct ctx_input *input);

#endif
