/* callees.h: the kind of each library function that has a cheaper equivalent. */
#ifndef CTX_ANALYSES_COSTLY_CALL_CALLEES_H
#define CTX_ANALYSES_COSTLY_CALL_CALLEES_H

enum ctx_costly_kind {
#define KIND(metric, ...) CTX_COSTLY_##metric,
#include "analyses/costly_call/kinds.def"
  CTX_COSTLY_KINDS
};

/* CTX_COSTLY_KINDS if it has none. */
enum ctx_costly_kind ctx_costly_kind_of(const char *symbol);

#endif
