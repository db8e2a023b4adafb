/* family_mark.h: the soft RLIMIT_LOCKS, by which a process knows what it descends from. Linux does
 * not enforce that limit, and it outlasts a cleared environment. */
#ifndef CTX_COMMON_SUPPORT_FAMILY_MARK_H
#define CTX_COMMON_SUPPORT_FAMILY_MARK_H

#include <stdint.h>

/* The limit is still too large ever to be met. Process ids are reused, so it has a time too. */
union ctx_family_mark {
  uint64_t limit;
  struct { /* Of the first instrumented process. */
    uint64_t pid : 22, start_time : 25, has_descendants : 1, magic : 16;
  };
  struct { /* Of `ctxsan run`, which has a file of options open for all that it starts. */
    uint64_t pid : 22, start_time : 16, descriptor : 10, magic : 16;
  } run;
};

enum { CTX_FAMILY_MAGIC = 0x7C75, CTX_FAMILY_RUN_MAGIC = 0x7C76 };

/* The name that memfd_create gave that file. */
#define CTX_RUN_OPTIONS_NAME "ctxsan-run-options"

#endif
