/* pure_calls.h: tells clients of calls that only compute a result. */
#ifndef CTX_CORE_CALLS_PURE_CALLS_H
#define CTX_CORE_CALLS_PURE_CALLS_H

#include "ctxsan/abi_pure.h"

#include <stdbool.h>

/* For a library's model. `inputs` is a digest, as from __ctxsan_digest. */
void ctx_pure_library_call(uint32_t handle, uint64_t function, uint64_t inputs, bool is_unverified);

/* Mixes in any number of bytes, which must be readable. */
uint64_t ctx_digest_bytes(uint64_t digest, const void *bytes, uint64_t size);

#endif
