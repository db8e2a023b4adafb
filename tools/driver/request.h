/* request.h: what a clang command line asks for. Parsing it touches no file. */
#ifndef CTX_DRIVER_REQUEST_H
#define CTX_DRIVER_REQUEST_H

#include "lib/process/words.h"

#define CTX_DEFINITION "-D__SANITIZE_CTX__=1"

enum ctx_link { CTX_LINK_NONE, CTX_LINK_DYNAMIC, CTX_LINK_STATIC, CTX_LINK_SHARED };

struct ctx_request {
  struct ctx_words arguments; /* What stock clang understands of it. */
  bool mentioned;             /* It has a flag of ours. If not, ignore the rest. */
  bool enabled;               /* -fsanitize=ctx is in force. */
  bool is_flang;              /* The caller's to set. */
  bool compiles;              /* Some input is neither plain assembly nor the linker's. */
  enum ctx_link link;
  bool optimizes, lto, linker_chosen;
  bool limits_exports; /* The linker is told to hide symbols, which may include the runtime's. */
  const char *cross;   /* The target's folder under the prefix, or null for this machine. */
  unsigned hooks;
  struct ctx_words analyses, ignorelists;
  struct ctx_words pass_options; /* From -mllvm -ctxsan-... */
  char *error;                   /* Why it cannot be done, or null. */
};

/* If `implied`, the line is taken to start with -fsanitize=ctx. */
void ctx_request_parse(struct ctx_request *request, const struct ctx_words *line, bool implied);
void ctx_request_free(struct ctx_request *request);

#endif
