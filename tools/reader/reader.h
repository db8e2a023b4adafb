/* reader.h: what is behind the opaque profile of <ctxsan/profile.h>. */
#ifndef CTX_READER_READER_H
#define CTX_READER_READER_H

#include "ctxsan/profile.h"
#include "profile/profile.h"
#include "support/arena.h"

struct ctxsan_profile {
  struct ctx_arena arena;
  struct ctx_profile tables;
};

#endif
