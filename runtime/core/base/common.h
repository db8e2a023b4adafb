/* common.h: small things that the whole core uses. */
#ifndef CTX_CORE_BASE_COMMON_H
#define CTX_CORE_BASE_COMMON_H

#include "common/support/basics.h"
#include "ctxsan/abi.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

CTX_INLINE unsigned ctx_count_bits(unsigned byte) {
  const uint64_t in_nibble = 0x4332322132212110; /* The baseline processor has no popcount. */
  return ((in_nibble >> 4 * (byte % 16)) & 7) + ((in_nibble >> 4 * (byte / 16)) & 7);
}

/* Turns eight bytes of 0 or 1 into as many bits. */
CTX_INLINE unsigned ctx_gather_bits(uint64_t bytes) { return bytes * 0x0102040810204080 >> 56; }

/* And back. */
CTX_INLINE uint64_t ctx_spread_bits(uint8_t bits) {
  return ((bits * 0x0101010101010101u & 0x8040201008040201u) + 0x7F7F7F7F7F7F7F7Fu) >> 7 &
         0x0101010101010101u;
}

/* A bit for each byte of a comparison of 16. */
typedef uint8_t ctx_bytes16 __attribute__((ext_vector_type(16), aligned(1)));
typedef bool ctx_flags16 __attribute__((ext_vector_type(16)));
#define CTX_BITS16(comparison)                                                                     \
  ((unsigned)__builtin_bit_cast(uint16_t, __builtin_convertvector(comparison, ctx_flags16)))

/* Up to 8 bytes at any alignment, as a little-endian number. */
CTX_INLINE uint64_t ctx_read(const void *from, size_t size) {
  uint64_t value = 0;
  __builtin_memcpy(&value, from, size);
  return value;
}
CTX_INLINE void ctx_write(void *to, uint64_t value, size_t size) {
  __builtin_memcpy(to, &value, size);
}

/* A byte repeated `size` times. */
CTX_INLINE uint64_t ctx_repeat(uint8_t byte, size_t size) {
  return byte * (0x0101010101010101u >> (64 - 8 * size));
}

#endif
