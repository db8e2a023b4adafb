/* reader.h: what is behind the opaque profile of <ctxsan/profile.h>. */
#ifndef CTX_READER_READER_H
#define CTX_READER_READER_H

#include "common/profile/profile.h"
#include "common/support/arena.h"
#include "ctxsan/profile.h"

struct ctxsan_profile {
  struct ctx_arena arena;
  struct ctx_profile tables;
};

#endif
