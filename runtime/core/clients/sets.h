/* sets.h: the sets of bytes behind a union metric. */
#ifndef CTX_CORE_CLIENTS_SETS_H
#define CTX_CORE_CLIENTS_SETS_H

#include "common/profile/builder.h"

/* Turns a row's value into a profile's set. Its thread may still be adding to it. */
uint32_t ctx_set_collect(struct ctx_builder *builder, uint64_t value);

#endif
