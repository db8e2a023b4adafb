/* rewrite.h: -fsanitize=ctx, in words that stock clang understands. */
#ifndef CTX_DRIVER_REWRITE_H
#define CTX_DRIVER_REWRITE_H

#include "driver/request.h"

/* Appends the compiler's arguments to `command`. */
void ctx_rewrite(struct ctx_words *command, const struct ctx_request *request, const char *prefix);

/* Adds what the pass is to be told, as -mllvm would take it. */
void ctx_pass_options(struct ctx_words *options, const struct ctx_request *request);

#endif
