/* zeros.h: calloc counts as an earlier store of zeros, for silent stores alone. */
#ifndef CTX_ANALYSES_WASTE_ZEROS_H
#define CTX_ANALYSES_WASTE_ZEROS_H

#include "core/base/common.h"

void ctx_zeros_begin(uintptr_t begin, uint64_t size, uint32_t handle);

/* This page is about to lose its note of a calloc, so the bytes that rely on it get their own. */
void ctx_zeros_spell_out(uintptr_t inside);

/* For `scope`: the time of a calloc whose pages are only noted as zeroed. */
uint64_t ctx_calloc_time(uintptr_t inside);

#endif
