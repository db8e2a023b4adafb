/* members.h: finds C++'s copy constructors, copy assignments and destructors on a path. */
#ifndef CTX_ANALYSES_NEEDLESS_COPY_MEMBERS_H
#define CTX_ANALYSES_NEEDLESS_COPY_MEMBERS_H

#include "ctxsan/client.h"

/* Space for a path, which a fiber's stack may not have. */
struct ctx_member_frames {
  struct ctxsan_location list[48];
};

struct ctx_members {
  uint64_t copy;     /* Equal for all that the outermost copy on the path does; 0 for none. */
  size_t depth;      /* The frames inside that copy, or else inside the outermost destructor. */
  bool destroys;     /* A destructor is on the path. */
  bool is_linking;   /* It calls libstdc++ for the links of a tree, and so reads no element. */
  bool is_container; /* It lies in the standard library. */
};

struct ctx_members ctx_members_at(ctxsan_context context, struct ctx_member_frames *frames);

#endif
