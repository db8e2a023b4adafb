/* basics.h: attributes, atomics and small sums, for hot paths. */
#ifndef CTX_SUPPORT_BASICS_H
#define CTX_SUPPORT_BASICS_H

#include <stdbool.h>
#include <stdint.h>

#define CTX_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CTX_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define CTX_INLINE static inline __attribute__((always_inline))
#define CTX_NOINLINE __attribute__((noinline))
/* On a declaration: lets the hooks reach a variable without the GOT. */
#define CTX_HIDDEN __attribute__((visibility("hidden")))
#define CTX_EXPORT __attribute__((visibility("default")))

#define CTX_LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define CTX_STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)
#define CTX_ADD(variable, value) __atomic_fetch_add(&(variable), value, __ATOMIC_RELAXED)
#define CTX_SWAP_IF(variable, expected, value)                                                     \
  __atomic_compare_exchange_n(&(variable), expected, value, false, __ATOMIC_SEQ_CST,               \
                              __ATOMIC_ACQUIRE)

CTX_INLINE uint64_t ctx_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
CTX_INLINE uint64_t ctx_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
CTX_INLINE uint64_t ctx_round_down(uint64_t value, uint64_t unit) { return value & -unit; }
CTX_INLINE uint64_t ctx_round_up(uint64_t value, uint64_t unit) {
  return (value + unit - 1) & -unit;
}

/* The lowest `count` bits, for a count of 1 to 64. */
CTX_INLINE uint64_t ctx_low_bits(uint64_t count) { return UINT64_MAX >> (64 - count); }

#endif
