/* destination.h: the file that -o names. What was there stays until the new content is whole. */
#ifndef CTX_LIB_COMMAND_DESTINATION_H
#define CTX_LIB_COMMAND_DESTINATION_H

#include <stdbool.h>

/* Returns a descriptor to write to, or fails. Null and "-" are standard output, which for `binary`
 * content must not be a terminal. One destination is open at a time. */
int ctx_destination_open(const char *path, bool binary);

/* Fails as opening would, and leaves no file: for a path that is written only after long work. */
void ctx_destination_try(const char *path);

/* Puts the file in place, or fails if that or an earlier write, with `error`, did not work. */
void ctx_destination_close(int error);

#endif
