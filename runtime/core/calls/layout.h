/* layout.h: gives the plain build's code its addresses, as GNU ld would. */
#ifndef CTX_CORE_CALLS_LAYOUT_H
#define CTX_CORE_CALLS_LAYOUT_H

#include "core/base/common.h"
#include "ctxsan/events.h"

/* Uninstrumented code lies from here on, by the low bits of its real addresses. */
enum { CTX_LIBRARY_CODE = CTXSAN_CODE_SPACE / 2 };

/* Whether an instrumented unit defines the symbol with this key. */
bool ctx_layout_defines(uint64_t symbol);

#endif
