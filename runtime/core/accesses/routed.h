/* routed.h: the way of an access while a client or an add-on runs. The fast paths then have the
 * empty table, and each hook comes here. */
#ifndef CTX_CORE_ACCESSES_ROUTED_H
#define CTX_CORE_ACCESSES_ROUTED_H

#include "core/accesses/access.h"

/* Tells the clients of an access that has no hook of its own. */
void ctx_route(const struct ctx_access *access, enum ctx_side side);

#endif
