/* abi_pure.h: the part of abi.h for functions that only compute a result. Such a function keeps a
 * digest of its inputs and a count of its instructions, and hands both on as it returns. */
#ifndef CTXSAN_ABI_PURE_H
#define CTXSAN_ABI_PURE_H

#include "abi.h"

/* A call of fewer instructions is not reported: to look up its result would cost as much. */
#define CTXSAN_LEAST_PURE_WORK 128
#define CTXSAN_MOST_DIGESTED 256
#define CTXSAN_MOST_DIGESTED_BYTES 4096

/* What the pure function that returned last left for its caller. Above the instructions in `work`
 * are the low bits of its symbol's hash, inverted if it had a new effect. */
struct ctxsan_summary {
  uint64_t digest, work;
};
#define CTXSAN_SUMMARY_WORK_BITS 40

#ifndef __cplusplus
#pragma GCC visibility push(default)

extern _Thread_local struct ctxsan_summary __ctxsan_summary;

/* Before such a function returns, if it had no new effect. */
CTXSAN_HOOK void __ctxsan_pure_call(uint64_t saved, const struct ctxsan_function *function,
                                    uint64_t arguments, uint64_t inputs, uint64_t instructions,
                                    uint64_t reads_memory);

/* Mixes in the bytes that a library is about to read: a string ends at its terminator. More than
 * CTXSAN_MOST_DIGESTED of a string, or CTXSAN_MOST_DIGESTED_BYTES of others, give a digest that
 * never repeats. */
CTXSAN_HOOK uint64_t __ctxsan_digest(uint64_t digest, uintptr_t address, uint64_t size,
                                     uint64_t is_string);

#pragma GCC visibility pop
#endif

#endif
