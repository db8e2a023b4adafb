/* object.h: the bounds of a block, a mapping or a variable. */
#ifndef CTX_CORE_BASE_OBJECT_H
#define CTX_CORE_BASE_OBJECT_H

#include "core/base/common.h"
#include "ctxsan/kinds.h"

enum ctx_object_flags {
  CTX_OBJECT_LENT = 1,      /* As lent.h is to classify its cards. */
  CTX_OBJECT_SHARED = 2,    /* A mapping that another process or the kernel has too. */
  CTX_OBJECT_UNSCANNED = 4, /* It began with contents that may be pointers. */
};

struct ctx_object {
  uintptr_t begin, end;
  uint8_t kind, flags; /* A ctxsan_object_kind, and ctx_object_flags. */
  uint32_t zeroed;     /* The calloc that made a region, until its history is forgotten. */
};

/* Objects may have been handed out unseen, so one is private only if it has begun since the shadow
 * was last forgotten. */
extern CTX_HIDDEN bool ctx_has_missed_loans;

#endif
